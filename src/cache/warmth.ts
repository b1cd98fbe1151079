/** Whether the provider is likely to still hold a text. */
import { LRUCache } from "lru-cache";
import type { Retention } from "../contract/codes.ts";
import type { BuildFacts } from "../contract/replies.ts";
import type { CachingModel } from "./facts.ts";
import { type CacheTerms, cacheTerms } from "./terms.ts";

export function isWarm(terms: CacheTerms | null, lastUsedAt: number, at: number): boolean {
  return terms !== null && at - lastUsedAt <= terms.lifetime * 1000;
}

/**
 * A 300-token prefix is too small to cache. With 900 tokens of session text after it the two are cached together, and
 * are warm only for a build with the same session text. For any other build this gives undefined.
 */
export type SessionTextWatch = (
  at: number,
  model: CachingModel,
  retention: Retention,
  facts: BuildFacts,
  sessionHash: string,
) => "warm" | "cold" | undefined;

export function createSessionTextWatch(): SessionTextWatch {
  const lastSeen = new LRUCache<string, number>({ max: 10_000 });

  return (at, model, retention, { tokens, cache }, sessionHash) => {
    const minimum = model.facts.cacheMinimum ?? 0;
    if (tokens.prefix >= minimum || tokens.prefix + tokens.session < minimum) return undefined;
    const terms = cacheTerms(model.facts, retention);
    if (!terms) return undefined;
    const id = `${cache.key} ${sessionHash} ${retention} ${model.id}`;
    const before = lastSeen.get(id);
    lastSeen.set(id, at);
    return before !== undefined && isWarm(terms, before, at) ? "warm" : "cold";
  };
}
