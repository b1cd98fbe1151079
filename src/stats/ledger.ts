/** Counts of what was built. A ledger is bounded whatever callers send. */

import { cacheTerms, type Usage } from "../cache/terms.ts";
import { isWarm } from "../cache/warmth.ts";
import { type ChangeCause, MODES, type Mode, type Retention, RUN_KINDS, type RunKind } from "../contract/codes.ts";
import type { Model } from "../engine/models.ts";

export interface BuildEvent {
  at: number;
  agent: string;
  inline: boolean;
  mode: Mode;
  runKind: RunKind;
  model: Model;
  retention: Retention;
  cacheKey: string;
  tokens: number;
  prefixTokens: number;
  /** What the prefix of the same request takes in full mode. */
  fullTokens: number;
  /** Set where the prefix reaches the cache's minimum only together with its session text. */
  withSession?: "warm" | "cold";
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
}

export interface AgentTraffic {
  /** One for each origin, mode and run kind. */
  tallies: Tally[];
  changes: Partial<Record<ChangeCause, number>>;
}

export interface PrefixTraffic extends Usage {
  key: string;
  agent: string;
  mode: Mode;
  model: string | null;
  firstAt: number;
  lastAt: number;
}

export interface Ledger {
  since: number;
  agents: Map<string, AgentTraffic>;
  prefixes: Map<string, PrefixTraffic>;
}

export const OTHER_AGENTS = "(other)";
const MOST_AGENTS = 1000;
const PREFIXES_KEPT = 1000;

export function createLedger(since: number): Ledger {
  return { since, agents: new Map(), prefixes: new Map() };
}

export function recordBuild(ledger: Ledger, event: BuildEvent): void {
  const { at, mode, model, retention, cacheKey } = event;
  const agent = nameIn(ledger, event.agent, event.inline);
  const traffic = trafficOf(ledger, agent);
  const tally = tallyOf(traffic, event);
  tally.builds++;
  tally.tokens += event.tokens;
  tally.maxTokens = Math.max(tally.maxTokens, event.tokens);
  tally.tokensSaved += Math.max(0, event.fullTokens - event.prefixTokens);
  if (event.memoized) tally.memoHits++;
  for (const cause of event.changed) traffic.changes[cause] = (traffic.changes[cause] ?? 0) + 1;

  const id = prefixId(cacheKey, mode, retention, model.id ?? null, agent);
  const prefix = ledger.prefixes.get(id);
  if (prefix) {
    prefix.builds++;
    if (isWarm(prefix.terms, prefix.lastAt, at)) prefix.warm++;
    if (event.withSession) prefix.withSession++;
    if (event.withSession === "warm") prefix.warmWithSession++;
    prefix.lastAt = Math.max(prefix.lastAt, at);
    return;
  }
  addPrefix(ledger, id, {
    key: cacheKey,
    agent,
    mode,
    model: model.id ?? null,
    retention,
    terms: cacheTerms(model.facts, retention),
    tokens: event.prefixTokens,
    fullTokens: event.fullTokens,
    builds: 1,
    warm: 0,
    withSession: event.withSession ? 1 : 0,
    warmWithSession: event.withSession === "warm" ? 1 : 0,
    firstAt: at,
    lastAt: at,
  });
}

export function nameIn({ agents }: Ledger, id: string, inline: boolean): string {
  return inline && agents.size >= MOST_AGENTS && !agents.has(id) ? OTHER_AGENTS : id;
}

export function trafficOf(ledger: Ledger, id: string): AgentTraffic {
  return ledger.agents.getOrInsertComputed(id, noTraffic);
}

function noTraffic(): AgentTraffic {
  const zeros = { builds: 0, memoHits: 0, tokens: 0, maxTokens: 0, tokensSaved: 0 };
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

export function prefixId(key: string, mode: Mode, retention: Retention, model: string | null, agent: string): string {
  return `${key} ${mode} ${retention} ${model} ${agent}`;
}

export function addPrefix(ledger: Ledger, id: string, prefix: PrefixTraffic): void {
  if (ledger.prefixes.size >= 2 * PREFIXES_KEPT) ledger.prefixes = new Map(busiest(ledger.prefixes, PREFIXES_KEPT));
  ledger.prefixes.set(id, prefix);
}

/** By builds, so that a flood of one-off prefixes cannot push out the ones that matter. */
export function busiest(prefixes: Iterable<[string, PrefixTraffic]>, count: number): [string, PrefixTraffic][] {
  return [...prefixes].sort(([, a], [, b]) => b.builds - a.builds || b.lastAt - a.lastAt).slice(0, count);
}
