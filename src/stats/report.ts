import { cacheTerms } from "../cache/terms.ts";
import { judge } from "../cache/verdict.ts";
import { CHANGE_CAUSES, RUN_KINDS } from "../contract/codes.ts";
import type { Figures, StatsReply } from "../contract/stats.ts";
import { type ModelTable, routeModel } from "../engine/models.ts";
import { forEachMode } from "../engine/modes.ts";
import type { Rollout } from "../engine/rollout.ts";
import { byCodePoint } from "../engine/text.ts";
import { sumOf } from "./accounts.ts";
import { billOf, tableOf } from "./bill.ts";
import { busiest, type Ledger, type Tally } from "./ledger.ts";
import { rolloutsOf } from "./rollouts.ts";

const PREFIXES_SHOWN = 100;

/** What the catalog says now. Verdicts go by it, so that they follow a correction of `models.yaml`. */
interface Current {
  templates: { models: ModelTable };
  rollouts: ReadonlyMap<string, Rollout>;
}

/** One tenant's figures, for the agents that are `shown`. */
export function reportStats(
  { ledger, partial }: { ledger: Ledger; partial: boolean },
  shown: (agent: string) => boolean,
  { templates: { models }, rollouts }: Current,
): Omit<StatsReply, "tenant" | "tenants"> {
  const accounts = [...ledger.accounts.values()].filter(({ agent }) => shown(agent));
  const agents = [...ledger.agents].filter(([id]) => shown(id)).sort(([a], [b]) => byCodePoint(a, b));
  const prefixes = [...ledger.prefixes].filter(([, prefix]) => shown(prefix.agent));
  const tallies = agents.flatMap(([, traffic]) => traffic.tallies);

  return {
    since: new Date(ledger.since).toISOString(),
    partial,
    bill: billOf(accounts),
    modes: forEachMode((mode) => ({
      ...figuresOf(tallies.filter((tally) => tally.mode === mode)),
      prefixes: new Set(prefixes.flatMap(([, prefix]) => (prefix.mode === mode ? prefix.key : []))).size,
    })),
    runKinds: tableOf(RUN_KINDS, (kind) => figuresOf(tallies.filter((tally) => tally.runKind === kind))),
    agents: Object.fromEntries(agents.map(([id, traffic]) => [id, figuresOf(traffic.tallies)])),
    rollouts: rolloutsOf(accounts, rollouts),
    changes: tableOf(CHANGE_CAUSES, (cause) =>
      agents.reduce((sum, [, traffic]) => sum + (traffic.changes[cause] ?? 0), 0),
    ),
    prefixes: busiest(prefixes, PREFIXES_SHOWN).map(([, prefix]) => {
      const { key, agent, mode, model, retention, tokens, toolTokens, builds, warm, dollars } = prefix;
      const terms = cacheTerms(routeModel(model ?? undefined, models).facts, retention);
      return {
        key,
        agent,
        mode,
        model,
        retention,
        tokens,
        toolTokens,
        builds,
        warmShare: warm / builds,
        ...judge({ ...prefix, terms }),
        estimatedDollars: dollars && { ...dollars },
      };
    }),
    estimatedDollars: structuredClone(sumOf(accounts).estimated),
  };
}

function figuresOf(tallies: readonly Tally[]): Figures {
  const sum = (field: "builds" | "tokens" | "tokensSaved" | "sessionTokensSaved"): number =>
    tallies.reduce((total, tally) => total + tally[field], 0);
  const builds = sum("builds");
  const total = sum("tokens");
  const max = tallies.reduce((most, tally) => Math.max(most, tally.maxTokens), 0);
  return {
    builds,
    tokens: { total, mean: builds === 0 ? 0 : total / builds, max },
    tokensSaved: sum("tokensSaved"),
    sessionTokensSaved: sum("sessionTokensSaved"),
  };
}
