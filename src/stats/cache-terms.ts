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
  tokens: number;
  fullTokens: number;
  builds: number;
  /** Builds that came within the cache's lifetime of the one before. */
  warm: number;
  /** Builds that reached the minimum only with their session text, and those of them that found both cached. */
  withSession: number;
  warmWithSession: number;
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

/** What a prefix of this size costs on average with this traffic, where 1 is its price with no cache. */
export function costRatio(usage: Usage, tokens: number): number {
  const { terms, builds } = usage;
  if (!terms) return 1;
  const [cached, warm] = tokens < terms.minimum ? [usage.withSession, usage.warmWithSession] : [builds, usage.warm];
  return (warm * terms.read + (cached - warm) * terms.write + (builds - cached)) / builds;
}

export function judge(usage: Usage): { verdict: Verdict; reason: string } {
  const { retention, terms, tokens, builds, warm, withSession, warmWithSession } = usage;
  if (retention === "off") {
    const reason = "These requests ask for no cache: retention is off, or their format has no marker for this model.";
    return { verdict: "caching-off", reason };
  }
  if (!terms) return { verdict: "unknown-model", reason: "models.yaml has no cache terms for this model." };

  const ratio = costRatio(usage, tokens);
  const verdict = ratio < 1 ? "repays" : "too-little-traffic";
  const outcome = `came within ${terms.lifetime / 60} minutes of the one before, so it costs ${ratio.toFixed(2)} of its uncached price.`;
  if (tokens >= terms.minimum) return { verdict, reason: `${warm} of ${builds} builds ${outcome}` };

  const small = `Its ${tokens} tokens are below the model's minimum of ${terms.minimum}`;
  const reason =
    withSession === 0
      ? `${small}, so by itself it is never cached.`
      : `${small}, but ${withSession} of ${builds} builds reach it with their session text. With the same text, ${warmWithSession} of those ${outcome}`;
  const tools = "Tool schemas also count toward the minimum, and promptgate does not see them.";
  return {
    verdict: 2 * withSession > builds ? verdict : "below-minimum",
    reason: `${reason}${lossToFull(usage)} ${tools}`,
  };
}

/** Fewer tokens are not always cheaper: a large prefix is read at a discount that a small one cannot get. */
function lossToFull(usage: Usage): string {
  const costOf = (tokens: number): number => Math.round(tokens * costRatio(usage, tokens));
  const own = costOf(usage.tokens);
  const full = costOf(usage.fullTokens);
  return full < own
    ? ` With this traffic, full mode's ${usage.fullTokens} tokens would cost less: the price of ${full} plain tokens a build, against ${own}.`
    : "";
}
