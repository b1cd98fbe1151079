import { DEFAULTS } from "../contract/limits.ts";
import { connectRedis, type RedisEvent } from "../redis/connection.ts";
import { createMemoryStore } from "../sessions/memory.ts";
import { createRedisStore } from "../sessions/redis/store.ts";
import type { SessionStore } from "../sessions/store.ts";
import { createRedisStats } from "../stats/redis.ts";
import { createRoster, type Roster } from "../stats/roster.ts";
import { createMemoryStats, type StatsStore } from "../stats/store.ts";

export interface StoreOptions {
  /** Pins for the default tenant's chats, and as many again for its background keys. */
  maxPins?: number;
  /** The same for each named tenant. */
  tenantPins?: number;
  pinTtlSeconds?: number;
  /** The URL of a Redis, a cluster or a set of Sentinels, to share sessions and stats with other processes. */
  redis?: string;
  /** Called when Redis is reached or lost, or refuses a command. */
  onRedis?(event: RedisEvent): void;
}

export interface Stores {
  sessions: SessionStore;
  openStats(tenant: string, now: number): StatsStore;
  /** Undefined without Redis. */
  roster: Roster | undefined;
  /** Sends what is still unsent, if Redis will take it. The connection stays until `statsClosed` too. */
  close(statsClosed: Promise<void>): Promise<void>;
}

export async function openStores(options: StoreOptions): Promise<Stores> {
  const { maxPins = DEFAULTS.maxPins, pinTtlSeconds = DEFAULTS.pinTtlSeconds, redis: url, onRedis } = options;
  const limits = { maxPins, tenantPins: options.tenantPins, pinTtlSeconds };
  const redis = url === undefined ? undefined : await connectRedis(url, { onEvent: onRedis });
  const sessions = redis ? createRedisStore(redis, limits) : createMemoryStore(limits);
  const roster = redis && createRoster(redis);
  return {
    sessions,
    openStats: (tenant, now) => (redis ? createRedisStats(redis, now, tenant) : createMemoryStats(now)),
    roster,
    async close(statsClosed) {
      await Promise.all([statsClosed, roster?.close(), sessions.close()]);
      redis?.close();
    },
  };
}
