/** In Redis each tenant has pools of its own. They bound its sessions, and are the index by which those are listed. */
import { type Redis, tolerateFailure } from "../../redis/connection.ts";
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
import { createPools, type Pools, poolKey } from "./pools.ts";
import { describeStored } from "./remote.ts";

export interface TenantPools extends Pools {
  /** A walk over all of Redis would take as long as other tenants have sessions, and its pages would show how many. */
  list: SessionStore["list"];
}

export function createTenantPools(redis: Redis, limits: StoreLimits): TenantPools {
  const lifetime = Math.max(limits.pinTtlSeconds * 1000, RELEASE_MS);
  const pools = perTenant(lifetime, (tenant) => createPools(redis, limits, tenant));
  return {
    note: (key, stored) => pools.use(key.tenant).note(key, stored),
    flush: async () => void (await Promise.all(pools.values().map((own) => own.flush()))),
    async list(matches, cursor, tenant) {
      // A full Redis takes nothing more, and can still be listed.
      await pools.peek(tenant)?.flush().catch(tolerateFailure);
      return listFrom(redis, pinSetsOf(tenant), matches, cursor);
    },
  };
}

function pinSetsOf(tenant: string): string[] {
  return ["chats", "background"].map((name) => poolKey(name, tenant));
}

/** A cursor says which of the sets it is in, and where in that. */
async function listFrom(
  redis: Redis,
  sets: string[],
  matches: (record: PinAndChanges) => boolean,
  cursor: string | undefined,
): ReturnType<SessionStore["list"]> {
  const start = cursor === undefined ? "0 0" : readCursor(cursor, /^pool (\d{1,3} \d{1,19})$/);
  const [first = "0", firstPosition = "0"] = start.split(" ");
  let [at, position] = [Number(first), firstPosition];
  const sessions: ListedSession[] = [];
  for (let seen = 0; at < sets.length && sessions.length < PAGE / 2 && seen < 20 * PAGE; ) {
    const [next, pairs] = await redis.send<[string, string[]]>([
      "ZSCAN",
      sets[at] as string,
      position,
      "COUNT",
      String(PAGE),
    ]);
    const keys = pairs.filter((_, index) => index % 2 === 0);
    const found = await Promise.all(keys.map((key) => describeStored(redis, key)));
    sessions.push(...found.flat().filter(({ record }) => matches(record)));
    seen += keys.length;
    position = next;
    if (next === "0") at++;
  }
  return { sessions, cursor: at < sets.length ? writeCursor(`pool ${at} ${position}`) : null };
}
