/** Dollars, by agent, side of a rollout, mode, run kind and model. Each call is priced when it is counted, so a total never falls. */
import type { Reported } from "../cache/reports.ts";
import { MISS_CAUSES, type MissCause, type Mode, type RunKind } from "../contract/codes.ts";
import type { EstimatedDollars } from "../contract/stats.ts";
import type { Side } from "../engine/rollout.ts";

export interface AccountName {
  agent: string;
  inline: boolean;
  rollout?: Side;
  mode: Mode;
  runKind: RunKind;
  model: string | null;
}

export const SUMS = [
  // Of builds. `autoSaves` is the dollars that `retention: "auto"` would have saved.
  "builds",
  "tokens",
  "unpricedBuilds",
  "buildsBelowMinimum",
  "autoSaves",
  // Of reported calls.
  "calls",
  "unpricedCalls",
  "plain",
  "read",
  "written",
  "dollars",
  "withOnePrompt",
] as const;
export type Sums = Record<(typeof SUMS)[number], number>;

export interface Miss {
  calls: number;
  tokens: number;
  dollars: number;
}

export interface Account extends AccountName {
  sums: Sums;
  estimated: EstimatedDollars | null;
  misses: Partial<Record<MissCause, Miss>>;
}

export const OTHER = "(other)";
/** Past this many accounts, new models are summed under one name, and so are new inline agents and rollouts. */
const MOST_ACCOUNTS = 2000;

export function emptyAccount({ agent, inline, rollout, mode, runKind, model }: AccountName): Account {
  const sums = Object.fromEntries(SUMS.map((sum) => [sum, 0])) as Sums;
  return { agent, inline, rollout, mode, runKind, model, sums, estimated: null, misses: {} };
}

export function accountOf(accounts: Map<string, Account>, agent: string, name: AccountName): Account {
  const known = accounts.get(idOf(agent, name));
  if (known) return known;
  const own = { ...name, agent };
  if (accounts.size >= MOST_ACCOUNTS) {
    own.agent = name.inline ? OTHER : agent;
    own.model = OTHER;
    own.rollout = name.rollout && { to: OTHER, moved: name.rollout.moved };
  }
  return accounts.getOrInsertComputed(idOf(own.agent, own), () => emptyAccount(own));
}

function idOf(agent: string, { inline, rollout, mode, runKind, model }: AccountName): string {
  const side = rollout ? `${+rollout.moved}${rollout.to}/` : "";
  return `${+inline}${mode} ${runKind} ${side} ${model} ${agent}`;
}

export function addReport({ sums, misses }: Account, { use, dollars, miss }: Reported): void {
  sums.calls++;
  for (const kind of ["plain", "read", "written"] as const) sums[kind] += use[kind];
  if (!dollars) sums.unpricedCalls++;
  sums.dollars += dollars?.billed ?? 0;
  sums.withOnePrompt += dollars?.withOnePrompt ?? 0;
  if (miss) misses[miss.cause] = addMisses(misses[miss.cause], { ...miss, calls: 1 });
}

/** Changes `account`. */
export function addAccount(account: Account, more: Account): Account {
  for (const sum of SUMS) account.sums[sum] += more.sums[sum];
  if (more.estimated) account.estimated = addEstimates(account.estimated, more.estimated);
  for (const cause of MISS_CAUSES) {
    const miss = more.misses[cause];
    if (miss) account.misses[cause] = addMisses(account.misses[cause], miss);
  }
  return account;
}

/** One account with the figures of all these. Its name means nothing. */
export function sumOf(accounts: readonly Account[]): Account {
  return accounts.reduce(
    addAccount,
    emptyAccount({ agent: "", inline: false, mode: "full", runKind: "chat", model: null }),
  );
}

function addMisses(a: Miss | undefined, b: Miss): Miss {
  return {
    calls: (a?.calls ?? 0) + b.calls,
    tokens: (a?.tokens ?? 0) + b.tokens,
    dollars: (a?.dollars ?? 0) + b.dollars,
  };
}

export function addEstimates(a: EstimatedDollars | null, b: EstimatedDollars): EstimatedDollars {
  if (!a) return b;
  return {
    withModesAndCache: a.withModesAndCache + b.withModesAndCache,
    withModesOnly: a.withModesOnly + b.withModesOnly,
    withCacheOnly: a.withCacheOnly + b.withCacheOnly,
    withNeither: a.withNeither + b.withNeither,
  };
}
