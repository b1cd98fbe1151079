/** How a provider's cache bills. The choice of lifetimes, the verdicts and the comparison with one prompt all use this. */
import type { Retention } from "../contract/codes.ts";
import type { CacheFacts } from "./facts.ts";

/** A provider's terms for one model and retention. Prices are multiples of plain input; the lifetime is in seconds. */
export interface CacheTerms {
  minimum: number;
  lifetime: number;
  write: number;
  read: number;
}

export function cacheTerms(facts: CacheFacts, retention: Retention): CacheTerms | null {
  const long = retention === "long" && facts.longLifetime !== undefined;
  const lifetime = long ? facts.longLifetime : facts.shortLifetime;
  if (retention === "off" || lifetime === undefined || facts.cacheRead === undefined) return null;
  return {
    minimum: facts.cacheMinimum ?? 0,
    lifetime,
    write: (long ? facts.longWrite : facts.shortWrite) ?? 1,
    read: facts.cacheRead,
  };
}

/** Whether a text is still cached, `gap` milliseconds after its last use. */
export function isWarm(terms: CacheTerms | null, gap: number): boolean {
  return terms !== null && gap <= terms.lifetime * 1000;
}

/** What `tokens` cost when `cached` of them are read and the rest are written, in tokens of plain input. */
export function costOf(terms: CacheTerms | null, tokens: number, cached: number): number {
  return terms ? cached * terms.read + (tokens - cached) * terms.write : tokens;
}
