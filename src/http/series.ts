/** The counters and gauges of `/metrics`. Each is read from the process's state at a scrape. */

import { DEFAULT_TENANT } from "../contract/caller.ts";
import { CHANGE_CAUSES } from "../contract/codes.ts";
import type { Vitals } from "../service/service.ts";
import { type Account, type Miss, OTHER } from "../stats/accounts.ts";
import type { Ledger, Tally } from "../stats/ledger.ts";

export interface State extends Vitals {
  accessFailing: boolean;
}

type Labels = Record<string, string>;
type Sample = [labels: Labels, value: number];

const INLINE = "(inline)";

interface Series {
  name: string;
  help: string;
  labelNames: string[];
  samples(state: State): Sample[];
}

/** The default tenant's samples have no label for it. */
function byTenant(samplesOf: (ledger: Ledger, state: State) => Sample[]): Series["samples"] {
  return (state) =>
    state.ledgers.flatMap(([tenant, ledger]) =>
      samplesOf(ledger, state).map(
        ([labels, value]): Sample => [tenant === DEFAULT_TENANT ? labels : { ...labels, tenant }, value],
      ),
    );
}

/** An inline agent's id comes from a caller, so it is never a label. */
function byMode(name: string, help: string, read: (tally: Tally) => number): Series {
  const samples = (ledger: Ledger): Sample[] =>
    [...ledger.agents].flatMap(([id, { tallies }]) =>
      tallies
        .filter(({ builds }) => builds > 0)
        .map((tally): Sample => [{ agent: tally.inline ? INLINE : id, mode: tally.mode }, read(tally)]),
    );
  return { name, help, labelNames: ["agent", "mode", "tenant"], samples: byTenant(samples) };
}

function single(name: string, help: string, read: (state: State) => number): Series {
  return { name, help, labelNames: [], samples: (state) => [[{}, read(state)]] };
}

/** A model's id comes from a caller too, so it is a label only if it has a price and looks like the id of one. */
function labelsOf({ agent, inline, mode, runKind, model, sums, estimated }: Account): Labels {
  const isKnown = model && (estimated || sums.dollars > 0) && /^[a-z0-9-]{1,64}$/.test(model);
  return { agent: inline ? INLINE : agent, mode, run_kind: runKind, model: isKnown ? model : OTHER };
}

/** During a rollout. The other agent's id may come from a receipt, so it is a label only if the catalog has it. */
function sideOf({ agent, rollout }: Account, { agents }: State): Labels {
  if (!rollout) return {};
  return { built_from: !rollout.moved ? agent : agents.has(rollout.to) ? rollout.to : OTHER };
}

/** `read` gives an account's figure or, where there is a further `label`, its figure for each value of that. */
function ofBill(
  name: string,
  help: string,
  read: (account: Account) => number | Record<string, number>,
  label?: string,
): Series {
  const samples = (ledger: Ledger, state: State): Sample[] =>
    [...ledger.accounts.values()].flatMap((account): Sample[] => {
      const [labels, figures] = [{ ...labelsOf(account), ...sideOf(account, state) }, read(account)];
      if (typeof figures === "number") return [[labels, figures]];
      return Object.entries(figures).map(([value, figure]) => [{ ...labels, [`${label}`]: value }, figure]);
    });
  return {
    name,
    help,
    labelNames: ["agent", "mode", "run_kind", "model", "built_from", "tenant"].concat(label ?? []),
    samples: byTenant(samples),
  };
}

function ofMisses(field: keyof Miss, help: string): Series {
  const read = ({ misses }: Account): Record<string, number> =>
    Object.fromEntries(Object.entries(misses).map(([cause, miss]) => [cause, miss[field]]));
  return ofBill(`cache_miss_${field}_total`, help, read, "cause");
}

export const SERIES: Series[] = [
  byMode("builds_total", "Prompts built.", (tally) => tally.builds),
  byMode("tokens_total", "Tokens in the prompts built.", (tally) => tally.tokens),
  byMode("tokens_saved_total", "Prefix tokens saved against full mode.", (tally) => tally.tokensSaved),
  byMode("session_tokens_saved_total", "Session tokens saved against full mode.", (tally) => tally.sessionTokensSaved),
  ofBill("reported_calls_total", "Calls whose usage was reported.", ({ sums }) => sums.calls),
  ofBill(
    "reported_tokens_total",
    "Input tokens of reported calls, by how the provider billed them.",
    ({ sums: { plain, read, written } }) => ({ plain, read, written }),
    "kind",
  ),
  ofBill("reported_dollars_total", "What the input of reported calls cost.", ({ sums }) => sums.dollars),
  ofBill("one_prompt_dollars_total", "What it would have cost with one full prompt.", ({ sums }) => sums.withOnePrompt),
  ofBill("unpriced_calls_total", "Reported calls that the dollars leave out.", ({ sums }) => sums.unpricedCalls),
  ofMisses("calls", "Reported calls that read much less from the cache than expected."),
  ofMisses("tokens", "Tokens that those calls did not read from the cache."),
  ofMisses("dollars", "What those calls cost on top of a hit."),
  byMode("memo_hits_total", "Builds whose prefix was memoized.", (tally) => tally.memoHits),
  {
    name: "prefix_changes_total",
    help: "Builds whose prefix or session text differed from the session's last, by cause.",
    labelNames: ["cause", "tenant"],
    samples: byTenant((ledger) =>
      CHANGE_CAUSES.map((cause) => [
        { cause },
        ledger.agents.values().reduce((sum, it) => sum + (it.changes[cause] ?? 0), 0),
      ]),
    ),
  },
  single("pins", "Pins in this process's memory.", (vitals) => vitals.pins),
  single(
    "pin_evictions_total",
    "Pins pushed out of this process's memory by newer ones.",
    (vitals) => vitals.evictions,
  ),
  {
    name: "catalog_reloads_total",
    help: "Edits to the catalog that were loaded, or refused.",
    labelNames: ["result"],
    samples: ({ reloads }) => Object.entries(reloads).map(([result, count]) => [{ result }, count]),
  },
  single("catalog_failing", "1 while the catalog on disk, or an agent in it, has a fault.", (vitals) =>
    Number(vitals.catalogFailing),
  ),
  single("access_failing", "1 while the access file has a fault.", (state) => Number(state.accessFailing)),
  single("tenants", "Named tenants that this process keeps room for.", (state) => state.ledgers.length - 1),
  {
    name: "agent_held_back",
    help: "1 for each agent whose files have a fault, with what is served in their place.",
    labelNames: ["agent", "serving"],
    samples: ({ heldBack }) => heldBack.map(({ agent, serving }) => [{ agent, serving }, 1]),
  },
  single(
    "degraded_calls_total",
    "Calls answered from memory because the store was out of reach.",
    (vitals) => vitals.degradedCalls,
  ),
];
