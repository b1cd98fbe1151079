import type { Retention, Verdict } from "../contract/codes.ts";
import type { ModelFacts } from "../engine/models.ts";

/** A provider's terms for one model and retention. Prices are multiples of plain input; the lifetime is in seconds. */
export interface CacheTerms {
  minimum: number;
  lifetime: number;
  write: number;
  read: number;
}

export interface Usage {
  retention: Retention;
  terms: CacheTerms | null;
  builds: number;
  warm: number;
}

export function cacheTerms(facts: ModelFacts, retention: Retention): CacheTerms | null {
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

/** What a prefix of this size costs on average, where 1 is its price with no cache. */
export function costRatio({ terms, builds, warm }: Usage, tokens: number): number {
  return !terms || tokens < terms.minimum ? 1 : (warm * terms.read + (builds - warm) * terms.write) / builds;
}

export function judge(usage: Usage, tokens: number): { verdict: Verdict; reason: string } {
  const { retention, terms, builds, warm } = usage;
  if (retention === "off") return { verdict: "caching-off", reason: "These requests ask for no cache." };
  if (!terms) return { verdict: "unknown-model", reason: "models.yaml has no cache terms for this model." };
  if (tokens < terms.minimum) {
    const reason = `Its ${tokens} tokens are below the model's minimum of ${terms.minimum}, so by itself it is never cached, and a larger prefix that stays cached may cost less. Tool schemas also count toward the minimum, and promptgate does not see them.`;
    return { verdict: "below-minimum", reason };
  }
  const ratio = costRatio(usage, tokens);
  const reason = `${warm} of ${builds} builds came within ${terms.lifetime / 60} minutes of the one before, so it costs ${ratio.toFixed(2)} of its uncached price.`;
  return { verdict: ratio < 1 ? "repays" : "too-little-traffic", reason };
}
