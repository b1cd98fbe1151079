/** The choice that `retention: "auto"` makes: the lifetimes under which recent calls would have cost the least. */
import type { Lifetimes, Retention } from "../contract/codes.ts";
import type { Evidence } from "./evidence.ts";
import type { CacheFacts } from "./facts.ts";
import type { Offer } from "./retention.ts";
import { cacheTerms, costOf } from "./terms.ts";

/** What one stretch of a request costs in an average call under each lifetime, in tokens of plain input. */
type Costs = Record<Retention, number>;

export type CostsByPart = Record<keyof Lifetimes, Costs | undefined>;

const PARTS = ["tools", "prefix", "history"] as const;
const FEWEST_CALLS = { tools: 2, prefix: 2, history: 8 };
/** Another lifetime must beat `short` by this share, so that old evidence and noise decide nothing. */
const MARGIN = 0.01;

/** Undefined where there is too little to go by. */
export function costsOf(part: keyof Lifetimes, evidence: Evidence | undefined, facts: CacheFacts): Costs | undefined {
  if (!evidence || evidence.calls < FEWEST_CALLS[part]) return undefined;
  const { weight, tokens, readIfShort, readIfLong } = evidence;
  return {
    off: tokens / weight,
    short: costOf(cacheTerms(facts, "short"), tokens, readIfShort) / weight,
    long: costOf(cacheTerms(facts, "long"), tokens, readIfLong) / weight,
  };
}

/** No part outlasts one before it. Anthropic refuses that, and OpenAI bills all before a long marker as long. */
const LONGEST_FIRST = ["long", "short", "off"] as const;
const IN_LEGAL_ORDER: Lifetimes[] = LONGEST_FIRST.flatMap((tools, first) =>
  LONGEST_FIRST.slice(first).flatMap((prefix) =>
    LONGEST_FIRST.slice(LONGEST_FIRST.indexOf(prefix)).map((history) => ({ tools, prefix, history })),
  ),
);

export function sameLifetime(retention: Retention): Lifetimes {
  return { tools: retention, prefix: retention, history: retention };
}

export function totalCost({ tools, prefix, history }: CostsByPart, lifetimes: Lifetimes): number {
  return (tools?.[lifetimes.tools] ?? 0) + (prefix?.[lifetimes.prefix] ?? 0) + (history?.[lifetimes.history] ?? 0);
}

/** Without evidence a history is `short`, and so are tools and a prefix unless what follows them is `long`. */
export function cheapestLifetimes(costs: CostsByPart, offer: Offer): Lifetimes {
  let best = sameLifetime(offer[0]);
  let least = Number.POSITIVE_INFINITY;
  if (offer.length === 1) return best;
  for (const lifetimes of IN_LEGAL_ORDER) {
    const { tools, prefix, history } = lifetimes;
    if (!offer.includes(tools) || (!costs.history && history !== "short") || (!costs.prefix && prefix === "off"))
      continue;
    const margins = PARTS.reduce((sum, part) => sum + (lifetimes[part] === "short" ? 0 : (costs[part]?.short ?? 1)), 0);
    const cost = totalCost(costs, lifetimes) + MARGIN * margins;
    if (cost < least) [best, least] = [lifetimes, cost];
  }
  return { ...best };
}
