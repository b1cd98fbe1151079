import { DEFAULTS } from "../contract/limits.ts";
import { connectRedis, type RedisEvent } from "../redis/connection.ts";
import { createMemoryStore } from "../sessions/memory.ts";
import { createRedisStore } from "../sessions/redis/store.ts";
import type { SessionStore } from "../sessions/store.ts";
import { createRedisStats } from "../stats/redis.ts";
import { createMemoryStats, type StatsStore } from "../stats/store.ts";

export interface StoreOptions {
  maxPins?: number;
  pinTtlSeconds?: number;
  /** The URL of a Redis, a cluster or a set of Sentinels, to share sessions and stats with other processes. */
  redis?: string;
  /** Called when Redis is reached or lost, or refuses a command. */
  onRedis?(event: RedisEvent): void;
}

export interface Stores {
  sessions: SessionStore;
  stats: StatsStore;
  /** Sends what is still unsent, if Redis will take it. */
  close(): Promise<void>;
}

export async function openStores(options: StoreOptions, now: number): Promise<Stores> {
  const { maxPins = DEFAULTS.maxPins, pinTtlSeconds = DEFAULTS.pinTtlSeconds, redis: url, onRedis } = options;
  const limits = { maxPins, pinTtlSeconds };
  const redis = url === undefined ? undefined : await connectRedis(url, { onEvent: onRedis });
  const sessions = redis ? createRedisStore(redis, limits) : createMemoryStore(limits);
  const stats = redis ? createRedisStats(redis, now) : createMemoryStats(now);
  return {
    sessions,
    stats,
    async close() {
      await Promise.all([stats.close(), sessions.close()]);
      redis?.close();
    },
  };
}
