/**
 * Bounds what Redis holds. Each pool is a sorted set of keys by time of use, kept up in batches and trimmed from the
 * oldest. In a cluster it is split into parts, which are counted and trimmed as one.
 */
import type { KeyFacts } from "../../engine/session-key.ts";
import { lua, type Redis } from "../../redis/connection.ts";
import { finishAll, tolerateFailure } from "../../redis/failure.ts";
import { partFor, partsOf } from "../../redis/spread.ts";
import { mostPinsOf, roomOf } from "../per-tenant.ts";
import { RELEASE_MS, type StoreLimits } from "../store.ts";
import { hashOf } from "./names.ts";
import type { Stored } from "./remote.ts";
import { EVICT } from "./scripts.ts";

export interface Pools {
  note(key: KeyFacts, stored: Stored): void;
  flush(): Promise<void>;
}

interface Pool {
  key: string;
  most: number;
  drops: "pin" | "release" | "bulk";
  /** By part, then by session key: times of use that Redis has yet to be told. Null takes the key out. */
  unsent: Map<string, Map<string, number | null>>;
}

const KIB = 1024;
const MOST_RELEASES = 100_000;
/** A set bounds a count, so bytes are bounded by one set for each class of size. Smaller bulk stays with its pin. */
const SMALL_BULK = 4 * KIB;
const BULK_CLASSES_KIB = [16, 64, 256, 1024, 4096];
const KIB_PER_CLASS = 64 * KIB;
const BATCH = 200;
const MOST_UNSENT = 100_000;

/** Takes a lifetime, then pairs of time and key. Gives the set's size. */
const ADMIT = lua(`
for i = 2, #ARGV, 2 do
  if ARGV[i] == '' then redis.call('ZREM', KEYS[1], ARGV[i + 1])
  else redis.call('ZADD', KEYS[1], 'GT', ARGV[i], ARGV[i + 1]) end
end
redis.call('PEXPIRE', KEYS[1], ARGV[1])
return redis.call('ZCARD', KEYS[1])
`);

/** Takes a count. Gives the set's size, and that many pairs of key and time from the oldest. */
const OLDEST = lua(`
return {redis.call('ZCARD', KEYS[1]), redis.call('ZRANGE', KEYS[1], 0, ARGV[1] - 1, 'WITHSCORES')}
`);

/** Takes pairs of time and key. A key that was used after its time stays. */
const DISMISS = lua(`
for i = 1, #ARGV, 2 do
  if tonumber(redis.call('ZSCORE', KEYS[1], ARGV[i + 1]) or 0) <= tonumber(ARGV[i]) then
    redis.call('ZREM', KEYS[1], ARGV[i + 1])
  end
end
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

  function queue(pool: Pool, key: string, at: number | null): void {
    const unsent = pool.unsent.getOrInsertComputed(partFor(redis, pool.key, key), () => new Map());
    // While a part is out of reach, sessions on other shards go on. One that is left out here still expires.
    if (unsent.size < MOST_UNSENT || unsent.has(key)) unsent.set(key, at);
  }

  /** Gives the part's size. */
  async function admit(part: string, unsent: Map<string, number | null>): Promise<number> {
    const entries = [...unsent];
    let size = 0;
    for (let start = 0; start < entries.length; start += BATCH) {
      const batch = entries.slice(start, start + BATCH);
      size = await redis.run(ADMIT, part, [String(lifetime), ...batch.flatMap(([key, at]) => [String(at ?? ""), key])]);
      for (const [key, at] of batch) if (unsent.get(key) === at) unsent.delete(key);
    }
    return size;
  }

  /** A part that is out of reach counts as empty, so nothing is evicted on a guess. */
  async function excessOf(pool: Pool): Promise<number> {
    const count = (part: string) => redis.send<number>(["ZCARD", part]).catch(tolerateFailure);
    const sizes = await Promise.all(partsOf(redis, pool.key).map(count));
    return sizes.reduce<number>((sum, size) => sum + (size ?? 0), 0) - pool.most;
  }

  /** The sizes are read again with the oldest keys, so that replicas that trim at once choose the same keys, and no more. */
  async function evictOldest(pool: Pool, most: number): Promise<void> {
    const oldest: { part: string; key: string; at: string }[] = [];
    let size = 0;
    async function read(part: string): Promise<void> {
      const [count, pairs] = await redis.run<[number, string[]]>(OLDEST, part, [String(most)]);
      size += count;
      for (let i = 0; i < pairs.length; i += 2)
        oldest.push({ part, key: pairs[i] as string, at: pairs[i + 1] as string });
    }
    await finishAll(partsOf(redis, pool.key).map(read)).catch(tolerateFailure);
    oldest.sort((a, b) => Number(a.at) - Number(b.at) || (a.key < b.key ? -1 : 1));
    const chosen = oldest.slice(0, Math.max(0, Math.min(most, size - pool.most)));

    // A key whose own shard is out of reach leaves the pool all the same, or it would block the rest. It still expires.
    await finishAll([
      ...chosen.map(({ key, at }) => redis.run(EVICT, hashOf(redis, key), [pool.drops, at])),
      ...Map.groupBy(chosen, ({ part }) => part)
        .entries()
        .map(([part, keys]) =>
          redis.run(
            DISMISS,
            part,
            keys.flatMap(({ at, key }) => [at, key]),
          ),
        ),
    ]);
  }

  async function trim(pool: Pool): Promise<void> {
    for (let excess = await excessOf(pool); excess > 0; excess -= BATCH)
      await evictOldest(pool, Math.min(excess, BATCH));
  }

  async function flushPool(pool: Pool): Promise<void> {
    let largest = 0;
    const admitted = Array.from(pool.unsent, async ([part, unsent]) => {
      const size = await admit(part, unsent);
      largest = Math.max(largest, size);
    });
    // Parts fill evenly, so they need not all be counted until one holds half of its share.
    await finishAll(admitted).finally(() => 2 * largest * partsOf(redis, pool.key).length > pool.most && trim(pool));
  }

  return {
    note({ key, background: isBackground }, { record, bulkBytes, lastUsedAt }) {
      const pins = isBackground ? background : chats;
      if (!record) {
        for (const pool of [pins, ...bulk]) queue(pool, key, null);
        queue(releases, key, lastUsedAt);
        return;
      }
      queue(pins, key, lastUsedAt);
      if (bulkBytes <= SMALL_BULK) return;
      queue(bulk.at(BULK_CLASSES_KIB.findIndex((size) => bulkBytes <= size * KIB)) as Pool, key, lastUsedAt);
    },

    flush: () => finishAll([chats, background, releases, ...bulk].map(flushPool)),
  };
}
