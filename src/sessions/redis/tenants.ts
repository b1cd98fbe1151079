/** In Redis each tenant has pools of its own. They bound its sessions, and are the index by which those are listed. */
import type { Redis } from "../../redis/connection.ts";
import { finishAll, OFFLINE, tolerateFailure } from "../../redis/failure.ts";
import { partsOf } from "../../redis/spread.ts";
import { readCursor, writeCursor } from "../cursor.ts";
import { perTenant } from "../per-tenant.ts";
import {
  type ListedSession,
  PAGE,
  type PinAndChanges,
  RELEASE_MS,
  type SessionStore,
  type StoreLimits,
} from "../store.ts";
import { describe, digestOf } from "./listing.ts";
import { hashOf } from "./names.ts";
import { createPools, type Pools, poolKey } from "./pools.ts";

export interface TenantPools extends Pools {
  /** A walk over all of Redis would take as long as other tenants have sessions, and its pages would show how many. */
  list: SessionStore["list"];
}

export function createTenantPools(redis: Redis, limits: StoreLimits): TenantPools {
  const lifetime = Math.max(limits.pinTtlSeconds * 1000, RELEASE_MS);
  const pools = perTenant(lifetime, (tenant) => createPools(redis, limits, tenant));
  return {
    note: (key, stored) => pools.use(key.tenant).note(key, stored),
    flush: () => finishAll(pools.values().map((own) => own.flush())),
    async list(matches, cursor, tenant) {
      // A full Redis takes nothing more, and can still be listed.
      await pools.peek(tenant)?.flush().catch(tolerateFailure);
      const sets = ["chats", "background"].flatMap((name) => partsOf(redis, poolKey(name, tenant)));
      return listFrom(redis, sets, matches, cursor);
    },
  };
}

/** Where few sessions match, one page should not read them all. */
const MOST_READ = 20 * PAGE;
const START = "0";

/** What lies on a cluster's shard that is out of reach is passed over, and the page says so. */
async function listFrom(
  redis: Redis,
  sets: string[],
  matches: (record: PinAndChanges) => boolean,
  cursor: string | undefined,
): ReturnType<SessionStore["list"]> {
  const servers = digestOf(redis.shards.names());
  let { index, position } = readPlace(cursor, servers);
  let [partial, setsMissed] = [false, 0];
  function passOver(error: unknown): undefined {
    if (!redis.shards.isCluster) throw error;
    tolerateFailure(error);
    partial = true;
  }

  const sessions: ListedSession[] = [];
  for (let read = 0; index < sets.length && sessions.length < PAGE / 2 && read < MOST_READ; ) {
    const command = ["ZSCAN", sets[index] as string, position, "COUNT", String(PAGE)];
    const step = await redis.send<[string, string[]]>(command).catch(passOver);
    if (!step && ++setsMissed === sets.length) throw OFFLINE;
    const [next, keysAndTimes] = step ?? [START, []];
    const keys = keysAndTimes.filter((_, at) => at % 2 === 0);
    const found = await Promise.all(keys.map((key) => describe(redis, hashOf(redis, key)).catch(passOver)));
    sessions.push(...found.flatMap((it) => it ?? []).filter(({ record }) => matches(record)));
    read += keys.length;
    position = next;
    if (position === START) index++;
  }
  return {
    sessions,
    cursor: index < sets.length ? writeCursor(`pool ${index} ${position} ${servers}`) : null,
    partial,
  };
}

/** A set, and a cursor of its `ZSCAN`. That means nothing to another server, so after a failover the set is read from its start. */
function readPlace(cursor: string | undefined, servers: string): { index: number; position: string } {
  if (cursor === undefined) return { index: 0, position: START };
  const [index, position = START, serversThen] = readCursor(cursor, /^pool (\d{1,3} \d{1,19} \w+)$/).split(" ");
  return { index: Number(index), position: serversThen === servers ? position : START };
}
