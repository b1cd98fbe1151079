/** What recent calls would have read from the cache under each lifetime. It is a few numbers, whatever the traffic. */
import type { LRUCache } from "lru-cache";
import { lastUsed } from "./last-used.ts";

/** One call's use of a stretch of its request. Times are in milliseconds. */
export interface Use {
  at: number;
  tokens: number;
  /** How many of them were sent before, and how long ago. For text that is the same in every call, leave it out. */
  repeated?: { tokens: number; gap: number };
  shortLifetime: number;
  longLifetime: number;
}

/** All but `lastAt` and `calls` are sums in which a call's weight halves as it ages. */
export interface Evidence {
  lastAt: number;
  calls: number;
  weight: number;
  tokens: number;
  readIfShort: number;
  readIfLong: number;
}

export interface EvidenceStore {
  get(id: string): Evidence | undefined;
  add(id: string, use: Use): void;
}

/** Long enough to span the pauses in a person's day, and short enough to follow a new schedule within one. */
const HALF_LIFE_MS = 5 * 3600 * 1000;
const MOST_KEPT = 20_000;

export function noEvidence(): Evidence {
  return { lastAt: 0, calls: 0, weight: 0, tokens: 0, readIfShort: 0, readIfLong: 0 };
}

/** Milliseconds since the last use, or infinity if there was none. */
export function gapSince(evidence: Evidence | undefined, at: number): number {
  return evidence ? at - evidence.lastAt : Number.POSITIVE_INFINITY;
}

/** Changes `before`. The first use of a fixed text says nothing yet of how often it comes. */
export function withUse(before: Evidence | undefined, use: Use): Evidence {
  const { at, tokens, repeated } = use;
  if (!before && !repeated) return { ...noEvidence(), lastAt: at };
  const gap = repeated?.gap ?? gapSince(before, at);
  const cached = repeated?.tokens ?? tokens;
  return withEvidence(before ?? noEvidence(), {
    lastAt: at,
    calls: 1,
    weight: 1,
    tokens,
    readIfShort: gap <= use.shortLifetime ? cached : 0,
    readIfLong: gap <= use.longLifetime ? cached : 0,
  });
}

/** Adds `more` to `sum`, which it changes. */
export function withEvidence(sum: Evidence, more: Evidence): Evidence {
  const kept = 0.5 ** (Math.max(0, more.lastAt - sum.lastAt) / HALF_LIFE_MS);
  sum.lastAt = Math.max(sum.lastAt, more.lastAt);
  sum.calls += more.calls;
  sum.weight = sum.weight * kept + more.weight;
  sum.tokens = sum.tokens * kept + more.tokens;
  sum.readIfShort = sum.readIfShort * kept + more.readIfShort;
  sum.readIfLong = sum.readIfLong * kept + more.readIfLong;
  return sum;
}

export function createEvidenceStore(): EvidenceStore & { kept: LRUCache<string, Evidence> } {
  const kept = lastUsed<Evidence>(MOST_KEPT);
  return {
    kept,
    get: (id) => kept.get(id),
    add(id, use) {
      const before = kept.peek(id);
      const after = withUse(before, use);
      if (!before) kept.set(id, after);
    },
  };
}
