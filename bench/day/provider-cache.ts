/** A model of a provider's prompt cache. Its terms are the vendors', written apart from `models.yaml`. */
import { hash } from "node:crypto";

/** Prices are multiples of plain input's; the lifetime is in seconds. */
export interface Terms {
  minimum: number;
  lifetime: number;
  write: number;
  read: number;
}

export interface Block {
  /** Blocks with the same id have the same bytes. */
  id: string;
  tokens: number;
  marked?: boolean;
}

/** Gives the price of a request, in plain input tokens. */
export type Bill = (at: number, blocks: readonly Block[]) => number;

/** How many blocks before a marker the provider looks for an earlier entry. */
const LOOKBACK = 20;

export function createProviderCache({ minimum, lifetime, write, read }: Terms): Bill {
  const lastUsed = new Map<string, number>();

  return (at, blocks) => {
    let key = "";
    let total = 0;
    const ends = blocks.map(({ id, tokens, marked }, index) => {
      key = hash("sha1", key + id);
      total += tokens;
      return { key, tokens: total, marked, index };
    });
    const markers = ends.filter((end) => end.marked && end.tokens >= minimum);
    const hit = ends.findLast(
      ({ key, index }) =>
        at - (lastUsed.get(key) ?? -Infinity) <= lifetime &&
        markers.some((marker) => index <= marker.index && marker.index - index <= LOOKBACK),
    );
    for (const end of hit ? [hit, ...markers] : markers) lastUsed.set(end.key, at);

    const found = hit?.tokens ?? 0;
    const cached = markers.at(-1)?.tokens ?? 0;
    return found * read + (cached - found) * write + (total - cached);
  };
}
