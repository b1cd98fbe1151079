/** Whether caching a prefix pays, with the reason in words. */
import type { Retention, Verdict } from "../contract/codes.ts";
import { type CacheTerms, costOf } from "./terms.ts";

/** How one prefix was used. */
export interface PrefixUse {
  retention: Retention;
  terms: CacheTerms | null;
  tokens: number;
  fullTokens: number;
  /** Of the tool definitions, which are cached with it. Null where only their names are known. */
  toolTokens: number | null;
  builds: number;
  /** Builds that came within the cache's lifetime of the one before. */
  warm: number;
  /** Builds that reached the minimum only with their session text, and those of them that found both cached. */
  withSession: number;
  warmWithSession: number;
}

export function judge(use: PrefixUse): { verdict: Verdict; reason: string } {
  const { retention, terms, toolTokens, builds, warm, withSession, warmWithSession } = use;
  if (retention === "off") {
    const reason =
      "These requests ask for no cache: retention is off, auto found that none pays, or their format has no marker for this model.";
    return { verdict: "caching-off", reason };
  }
  if (!terms) return { verdict: "unknown-model", reason: "models.yaml has no cache terms for this model." };

  const tokens = use.tokens + (toolTokens ?? 0);
  const ratio = costRatio(use, terms, tokens);
  const verdict = ratio < 1 ? "repays" : "too-little-traffic";
  const outcome = `came within ${terms.lifetime / 60} minutes of the one before, so it costs ${ratio.toFixed(2)} of its uncached price.`;
  if (tokens >= terms.minimum) return { verdict, reason: `${warm} of ${builds} builds ${outcome}` };

  const small = `Its ${tokens} tokens${toolTokens ? ", tools included," : ""} are below the model's minimum of ${terms.minimum}`;
  const reason =
    withSession === 0
      ? `${small}, so by itself it is never cached.`
      : `${small}, but ${withSession} of ${builds} builds reach it with their session text. With the same text, ${warmWithSession} of those ${outcome}`;
  const unseen =
    toolTokens === null
      ? " Tool schemas also count toward the minimum: send definitions, not names, to have them counted."
      : "";
  return {
    verdict: 2 * withSession > builds ? verdict : "below-minimum",
    reason: `${reason}${lossToFull(use, terms)}${unseen}`,
  };
}

/** What a prefix of this size costs on average with this traffic, where 1 is its price with no cache. */
function costRatio(use: PrefixUse, terms: CacheTerms, tokens: number): number {
  const [marked, warm] = tokens < terms.minimum ? [use.withSession, use.warmWithSession] : [use.builds, use.warm];
  return (costOf(terms, marked, warm) + use.builds - marked) / use.builds;
}

/** Fewer tokens are not always cheaper: a large prefix is read at a discount that a small one cannot get. */
function lossToFull(use: PrefixUse, terms: CacheTerms): string {
  const [own = 0, full = 0] = [use.tokens, use.fullTokens]
    .map((tokens) => tokens + (use.toolTokens ?? 0))
    .map((tokens) => Math.round(tokens * costRatio(use, terms, tokens)));
  return full < own
    ? ` With this traffic, full mode's ${use.fullTokens} tokens would cost less: the price of ${full} plain tokens a build, against ${own}.`
    : "";
}
