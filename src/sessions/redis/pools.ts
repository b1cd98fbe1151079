/** Bounds what Redis holds. Each pool is a sorted set of keys by time of use, kept up in batches and trimmed from the oldest. */
import type { KeyFacts } from "../../engine/session-key.ts";
import { lua, type Redis } from "../../redis/connection.ts";
import { mostPinsOf, roomOf } from "../per-tenant.ts";
import { RELEASE_MS, type StoreLimits } from "../store.ts";
import { hashOf, type Stored } from "./remote.ts";
import { EVICT } from "./scripts.ts";

export interface Pools {
  note(key: KeyFacts, stored: Stored): void;
  flush(): Promise<void>;
}

interface Pool {
  key: string;
  most: number;
  drops: "pin" | "release" | "bulk";
  /** Times of use that Redis has yet to be told, by session key. Null takes the key out. */
  unsent: Map<string, number | null>;
}

const KIB = 1024;
const MOST_RELEASES = 100_000;
/** A set bounds a count, so bytes are bounded by one set for each class of size. Smaller bulk stays with its pin. */
const SMALL_BULK = 4 * KIB;
const BULK_CLASSES_KIB = [16, 64, 256, 1024, 4096];
const KIB_PER_CLASS = 64 * KIB;
const BATCH = 200;

/** Takes the most keys, a lifetime, then pairs of time and key. Gives the pairs of key and time that it pushed out. */
const ADMIT = lua(`
for i = 3, #ARGV, 2 do
  if ARGV[i] == '' then redis.call('ZREM', KEYS[1], ARGV[i + 1])
  else redis.call('ZADD', KEYS[1], 'GT', ARGV[i], ARGV[i + 1]) end
end
redis.call('PEXPIRE', KEYS[1], ARGV[2])
local over = math.min(redis.call('ZCARD', KEYS[1]) - ARGV[1], ${2 * BATCH})
return over > 0 and redis.call('ZPOPMIN', KEYS[1], over) or {}
`);

export function poolKey(name: string, tenant: string): string {
  return `promptgate:pool:${name}${tenant && `:${tenant}`}`;
}

export function createPools(redis: Redis, limits: StoreLimits, tenant: string): Pools {
  const [maxPins, { pinTtlSeconds }] = [mostPinsOf(tenant, limits), limits];
  const lifetime = Math.max(Math.ceil(pinTtlSeconds * 1000), RELEASE_MS);
  const createPool = (name: string, most: number, drops: Pool["drops"]): Pool => ({
    key: poolKey(name, tenant),
    most,
    drops,
    unsent: new Map(),
  });
  const chats = createPool("chats", maxPins, "pin");
  const background = createPool("background", maxPins, "pin");
  const releases = createPool("releases", roomOf(tenant, MOST_RELEASES), "release");
  const bulk = BULK_CLASSES_KIB.map((size) =>
    createPool(`bulk-${size}k`, roomOf(tenant, KIB_PER_CLASS / size), "bulk"),
  );

  async function flushPool(pool: Pool): Promise<void> {
    const unsent = [...pool.unsent];
    for (let start = 0; start < unsent.length; start += BATCH) {
      const batch = unsent.slice(start, start + BATCH);
      const pairs = batch.flatMap(([key, at]) => [String(at ?? ""), key]);
      const out = await redis.run<string[]>(ADMIT, pool.key, [String(pool.most), String(lifetime), ...pairs]);
      for (const [key, at] of batch) if (pool.unsent.get(key) === at) pool.unsent.delete(key);
      await Promise.all(
        out.flatMap((key, i) => (i % 2 ? [] : redis.run(EVICT, hashOf(key), [pool.drops, out[i + 1] as string]))),
      );
    }
  }

  return {
    note({ key, background: isBackground }, { record, bulkBytes, lastUsedAt }) {
      const pins = isBackground ? background : chats;
      if (!record) {
        for (const pool of [pins, ...bulk]) pool.unsent.set(key, null);
        releases.unsent.set(key, lastUsedAt);
        return;
      }
      pins.unsent.set(key, lastUsedAt);
      if (bulkBytes <= SMALL_BULK) return;
      bulk.at(BULK_CLASSES_KIB.findIndex((size) => bulkBytes <= size * KIB))?.unsent.set(key, lastUsedAt);
    },

    async flush() {
      for (const pool of [chats, background, releases, ...bulk]) await flushPool(pool);
    },
  };
}
