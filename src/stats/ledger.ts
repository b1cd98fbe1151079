/** Counts of what was built. A ledger is bounded whatever callers send. */
import type { Reported } from "../cache/reports.ts";
import { type CacheTerms, isWarm } from "../cache/terms.ts";
import type { PrefixUse } from "../cache/verdict.ts";
import { type ChangeCause, MODES, type Mode, type Retention, RUN_KINDS, type RunKind } from "../contract/codes.ts";
import type { TokenCounts } from "../contract/replies.ts";
import type { EstimatedDollars } from "../contract/stats.ts";
import { type Account, type AccountName, accountOf, addEstimates, addReport, OTHER } from "./accounts.ts";

export interface BuildEvent extends AccountName {
  at: number;
  retention: Retention;
  terms: CacheTerms | null;
  cacheKey: string;
  /** Empty where the tools were bare names. */
  toolsHash: string;
  tokens: TokenCounts;
  /** What the prefix of the same request takes in full mode. */
  fullTokens: number;
  sessionTokensSaved: number;
  /** Set where the prefix reaches the cache's minimum only together with its session text. */
  withSession?: "warm" | "cold";
  /** It does not reach it even so. */
  belowMinimum: boolean;
  /** Undefined where the model's price is not known. */
  dollars: EstimatedDollars | undefined;
  autoSaves: number;
  memoized: boolean;
  changed: readonly ChangeCause[];
}

export interface Tally {
  /** An inline agent may have the id of one in the catalog. */
  inline: boolean;
  mode: Mode;
  runKind: RunKind;
  builds: number;
  memoHits: number;
  tokens: number;
  maxTokens: number;
  tokensSaved: number;
  sessionTokensSaved: number;
}

export interface AgentTraffic {
  /** One for each origin, mode and run kind. */
  tallies: Tally[];
  changes: Partial<Record<ChangeCause, number>>;
}

export interface PrefixTraffic extends PrefixUse {
  key: string;
  toolsHash: string;
  agent: string;
  mode: Mode;
  model: string | null;
  dollars: EstimatedDollars | null;
  firstAt: number;
  lastAt: number;
}

export interface Ledger {
  since: number;
  agents: Map<string, AgentTraffic>;
  prefixes: Map<string, PrefixTraffic>;
  accounts: Map<string, Account>;
}

const MOST_AGENTS = 1000;
const PREFIXES_KEPT = 1000;
const HALF_LIFE_MS = 6 * 3600 * 1000;
/** Warmth is counted before a model's terms are known too, so that the verdict is right once they are. */
const ASSUMED: CacheTerms = { minimum: 0, lifetime: 300, write: 1, read: 1 };

export function createLedger(since: number): Ledger {
  return { since, agents: new Map(), prefixes: new Map(), accounts: new Map() };
}

export function recordBuild(ledger: Ledger, event: BuildEvent): void {
  const { at, tokens, dollars } = event;
  const agent = nameIn(ledger, event.agent, event.inline);
  const traffic = trafficOf(ledger, agent);
  const tally = tallyOf(traffic, event);
  tally.builds++;
  tally.tokens += tokens.total;
  tally.maxTokens = Math.max(tally.maxTokens, tokens.total);
  tally.tokensSaved += Math.max(0, event.fullTokens - tokens.prefix);
  tally.sessionTokensSaved += event.sessionTokensSaved;
  if (event.memoized) tally.memoHits++;
  for (const cause of event.changed) traffic.changes[cause] = (traffic.changes[cause] ?? 0) + 1;

  const account = accountOf(ledger.accounts, agent, event);
  if (dollars) account.estimated = addEstimates(account.estimated, dollars);
  else account.sums.unpricedBuilds++;
  if (event.belowMinimum) account.sums.buildsBelowMinimum++;
  account.sums.builds++;
  account.sums.tokens += tokens.total;
  account.sums.autoSaves += event.autoSaves;

  const id = prefixId(event.cacheKey, event, agent);
  const prefix = ledger.prefixes.get(id) ?? addPrefix(ledger, id, unusedPrefix(event, agent));
  prefix.terms = event.terms;
  if (prefix.builds++ > 0 && staysWarm(prefix, at - prefix.lastAt)) prefix.warm++;
  if (event.withSession) prefix.withSession++;
  if (event.withSession === "warm") prefix.warmWithSession++;
  if (dollars) prefix.dollars = addEstimates(prefix.dollars, dollars);
  prefix.lastAt = Math.max(prefix.lastAt, at);
}

export function recordReport(ledger: Ledger, name: AccountName, reported: Reported): void {
  addReport(accountOf(ledger.accounts, nameIn(ledger, name.agent, name.inline), name), reported);
}

function unusedPrefix(event: BuildEvent, agent: string): PrefixTraffic {
  const { cacheKey: key, toolsHash, mode, model, retention, terms, tokens, fullTokens, at } = event;
  return {
    key,
    toolsHash,
    agent,
    mode,
    model,
    retention,
    terms,
    tokens: tokens.prefix,
    toolTokens: tokens.tools,
    fullTokens,
    builds: 0,
    warm: 0,
    withSession: 0,
    warmWithSession: 0,
    dollars: null,
    firstAt: at,
    lastAt: at,
  };
}

export function staysWarm({ retention, terms }: PrefixTraffic, gap: number): boolean {
  return retention !== "off" && isWarm(terms ?? ASSUMED, gap);
}

export function nameIn({ agents }: Ledger, id: string, inline: boolean): string {
  return inline && agents.size >= MOST_AGENTS && !agents.has(id) ? OTHER : id;
}

export function trafficOf(ledger: Ledger, id: string): AgentTraffic {
  return ledger.agents.getOrInsertComputed(id, noTraffic);
}

function noTraffic(): AgentTraffic {
  const zeros = { builds: 0, memoHits: 0, tokens: 0, maxTokens: 0, tokensSaved: 0, sessionTokensSaved: 0 };
  const tallies = [false, true].flatMap((inline) =>
    MODES.flatMap((mode) => RUN_KINDS.map((runKind) => ({ inline, mode, runKind, ...zeros }))),
  );
  return { tallies, changes: {} };
}

export function tallyOf(
  { tallies }: AgentTraffic,
  { inline, mode, runKind }: Pick<Tally, "inline" | "mode" | "runKind">,
): Tally {
  const row = Number(inline) * MODES.length + MODES.indexOf(mode);
  return tallies[row * RUN_KINDS.length + RUN_KINDS.indexOf(runKind)] as Tally;
}

export function prefixId(
  key: string,
  { toolsHash, mode, retention, model }: Pick<PrefixTraffic, "toolsHash" | "mode" | "retention" | "model">,
  agent: string,
): string {
  return `${key}${toolsHash} ${mode} ${retention} ${model} ${agent}`;
}

export function addPrefix(ledger: Ledger, id: string, prefix: PrefixTraffic): PrefixTraffic {
  if (ledger.prefixes.size >= 2 * PREFIXES_KEPT) ledger.prefixes = new Map(busiest(ledger.prefixes, PREFIXES_KEPT));
  ledger.prefixes.set(id, prefix);
  return prefix;
}

/** By builds, which count half for every six hours out of use. Neither one-off prefixes nor dead ones push out the rest. */
export function busiest(prefixes: Iterable<[string, PrefixTraffic]>, count: number): [string, PrefixTraffic][] {
  const rank = ({ builds, lastAt }: PrefixTraffic): number => Math.log2(builds) + lastAt / HALF_LIFE_MS;
  return [...prefixes].sort(([, a], [, b]) => rank(b) - rank(a)).slice(0, count);
}
