import { loadEstimator, sumEstimates } from "../cache/prices.ts";
import { judge } from "../cache/verdict.ts";
import { CHANGE_CAUSES, RUN_KINDS } from "../contract/codes.ts";
import type { Figures, StatsReply } from "../contract/stats.ts";
import { forEachMode } from "../engine/modes.ts";
import { byCodePoint } from "../engine/text.ts";
import { busiest, type Ledger, type Tally } from "./ledger.ts";

const PREFIXES_SHOWN = 100;

export async function reportStats(ledger: Ledger, only: string | undefined): Promise<StatsReply> {
  const estimate = await loadEstimator();
  const agents = [...ledger.agents]
    .filter(([id]) => only === undefined || id === only)
    .sort(([a], [b]) => byCodePoint(a, b));
  const prefixes = [...ledger.prefixes].filter(([, prefix]) => only === undefined || prefix.agent === only);
  const tallies = agents.flatMap(([, traffic]) => traffic.tallies);

  return {
    since: new Date(ledger.since).toISOString(),
    modes: forEachMode((mode) => ({
      ...figuresOf(tallies.filter((tally) => tally.mode === mode)),
      prefixes: new Set(prefixes.flatMap(([, prefix]) => (prefix.mode === mode ? prefix.key : []))).size,
    })),
    runKinds: tableOf(RUN_KINDS, (kind) => figuresOf(tallies.filter((tally) => tally.runKind === kind))),
    agents: Object.fromEntries(agents.map(([id, traffic]) => [id, figuresOf(traffic.tallies)])),
    changes: tableOf(CHANGE_CAUSES, (cause) =>
      agents.reduce((sum, [, traffic]) => sum + (traffic.changes[cause] ?? 0), 0),
    ),
    prefixes: busiest(prefixes, PREFIXES_SHOWN).map(([, prefix]) => {
      const { key, agent, mode, model, retention, tokens, builds, warm } = prefix;
      return {
        key,
        agent,
        mode,
        model,
        retention,
        tokens,
        builds,
        warmShare: warm / builds,
        ...judge(prefix),
        estimatedDollars: estimate(prefix),
      };
    }),
    estimatedDollars: sumEstimates(prefixes.map(([, prefix]) => estimate(prefix))),
  };
}

function figuresOf(tallies: readonly Tally[]): Figures {
  const sum = (field: "builds" | "tokens" | "tokensSaved"): number =>
    tallies.reduce((total, tally) => total + tally[field], 0);
  const builds = sum("builds");
  const total = sum("tokens");
  const max = tallies.reduce((most, tally) => Math.max(most, tally.maxTokens), 0);
  return { builds, tokens: { total, mean: builds === 0 ? 0 : total / builds, max }, tokensSaved: sum("tokensSaved") };
}

function tableOf<K extends string, V>(keys: readonly K[], valueFor: (key: K) => V): Record<K, V> {
  return Object.fromEntries(keys.map((key) => [key, valueFor(key)])) as Record<K, V>;
}
