import type { Retention } from "../contract/codes.ts";
import type { CacheFacts } from "./facts.ts";

/** A provider's terms for one model and retention. Prices are multiples of plain input; the lifetime is in seconds. */
export interface CacheTerms {
  minimum: number;
  lifetime: number;
  write: number;
  read: number;
}

/** How one prefix was used. */
export interface Usage {
  retention: Retention;
  terms: CacheTerms | null;
  tokens: number;
  fullTokens: number;
  builds: number;
  /** Builds that came within the cache's lifetime of the one before. */
  warm: number;
  /** Builds that reached the minimum only with their session text, and those of them that found both cached. */
  withSession: number;
  warmWithSession: number;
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

/** What a prefix of this size costs on average with this traffic, where 1 is its price with no cache. */
export function costRatio(usage: Usage, tokens: number): number {
  const { terms, builds } = usage;
  if (!terms) return 1;
  const [cached, warm] = tokens < terms.minimum ? [usage.withSession, usage.warmWithSession] : [builds, usage.warm];
  return (warm * terms.read + (cached - warm) * terms.write + (builds - cached)) / builds;
}
