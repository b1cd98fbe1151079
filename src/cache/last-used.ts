import { LRUCache } from "lru-cache";

/** Keeps the `most` entries that were used last. With `max` it would take their memory at once, in every tenant. */
export function lastUsed<V extends object | number>(most: number): LRUCache<string, V> {
  return new LRUCache({ maxSize: most, sizeCalculation: () => 1 });
}
