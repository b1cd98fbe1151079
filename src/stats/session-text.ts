/** A prefix below the cache's minimum is still cached at the second marker, but only for the same session text. */
import { LRUCache } from "lru-cache";
import type { Retention } from "../contract/codes.ts";
import type { BuildFacts } from "../contract/replies.ts";
import type { Model } from "../engine/models.ts";
import { cacheTerms } from "./cache-terms.ts";

/** Undefined for a build that its session text does not lift over the minimum. */
export type SessionTextWatch = (
  at: number,
  model: Model,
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
    return before !== undefined && at - before <= terms.lifetime * 1000 ? "warm" : "cold";
  };
}
