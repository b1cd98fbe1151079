/** Sums that several cards need. */
import type { BillFigures, StatsReply } from "../../contract/stats.ts";

export function sumOf<T>(items: Record<string, T>, pick: (item: T) => number): number {
  return Object.values(items).reduce((total, item) => total + pick(item), 0);
}

export function buildsOf({ modes }: StatsReply): number {
  return sumOf(modes, (mode) => mode.builds);
}

/** The reported calls that the dollars take in. */
export function pricedCalls({ reported, unpriced }: BillFigures): number {
  return reported.calls - unpriced.calls;
}

/** The share of input tokens that was read from the provider's cache. */
export function readShare({ reported: { tokens } }: BillFigures): number | undefined {
  const all = tokens.plain + tokens.read + tokens.written;
  return all > 0 ? tokens.read / all : undefined;
}
