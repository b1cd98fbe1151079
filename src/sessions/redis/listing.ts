/** Lists a tenant's sessions, wherever in Redis they are. */
import { hash } from "node:crypto";
import { DEFAULT_TENANT } from "../../contract/caller.ts";
import { splitName } from "../../engine/stored-name.ts";
import type { Redis } from "../../redis/connection.ts";
import { OFFLINE, tolerateFailure } from "../../redis/failure.ts";
import { ONLY_SHARD } from "../../redis/shards.ts";
import { partsOf } from "../../redis/spread.ts";
import { readCursor, writeCursor } from "../cursor.ts";
import { type ListedSession, PAGE, type SessionStore, type Wanted } from "../store.ts";
import { decodeRecord, decodeTime } from "./format.ts";
import { ANY_HASH, hashOf, keyOf } from "./names.ts";
import { poolKey } from "./pools.ts";
import { DESCRIBE } from "./scripts.ts";

/** One step of a walk over a shard or a set. It gives the names of some sessions' hashes, and the next position. */
type Walk = (position: string, size: number) => Promise<{ hashes: string[]; next: string }>;

/** Other keys may far outnumber ours, and one page should not walk them all. */
const STEPS_PER_PAGE = 20;
/** A search reads the records of few of the names that it walks, so after a step that found few it takes a longer one. */
const LONG_STEP = 10 * PAGE;
/** The position at which a walk starts, and to which it comes back at its end. */
const START = "0";

/** In a cluster, what is out of reach is passed over, and the page says so. It rejects if everything is. */
export async function listStored(
  redis: Redis,
  wanted: Wanted,
  cursor: string | undefined,
  tenant: string,
): ReturnType<SessionStore["list"]> {
  const shards = redis.shards.names();
  const walks = tenant === DEFAULT_TENANT ? walksOverShards(redis) : walksOverPools(redis, tenant);
  let { index, position } = readPlace(cursor, shards);
  const sessions: ListedSession[] = [];
  let partial = false;
  let failedWalks = 0;
  let size = PAGE;

  function passOver(error: unknown): undefined {
    if (!redis.shards.isCluster) throw error;
    tolerateFailure(error);
    partial = true;
  }

  for (let steps = 0; steps < STEPS_PER_PAGE && sessions.length < PAGE / 2 && index < walks.length;) {
    const step = await walks[index]?.(position, size).catch(passOver);
    if (!step) failedWalks++;
    const hashes = step?.hashes ?? [];
    const named = hashes.filter((name) => wanted.name(keyOf(name)));
    size = named.length < hashes.length / 10 ? LONG_STEP : PAGE;
    const found = await Promise.all(named.map((name) => describe(redis, name).catch(passOver)));
    for (const session of found) if (session && wanted.record(session.record)) sessions.push(session);
    position = step?.next ?? START;
    if (position === START) index++;
    else steps++;
  }
  if (failedWalks === walks.length) throw OFFLINE;
  return { sessions, cursor: index < walks.length ? writePlace({ index, position }, shards) : null, partial };
}

/** For the default tenant, whose older records may be in no pool. */
function walksOverShards({ shards }: Redis): Walk[] {
  return shards.names().map((shard) => async (position, size) => {
    const command = ["SCAN", position, "MATCH", ANY_HASH, "COUNT", String(size)];
    const [next, hashes] = await shards.sendTo<[string, string[]]>(shard, command);
    return { hashes: hashes.filter((name) => splitName(keyOf(name)).tenant === DEFAULT_TENANT), next };
  });
}

/** A walk over all of Redis would take as long as other tenants have sessions, and its pages would show how many. */
function walksOverPools(redis: Redis, tenant: string): Walk[] {
  const sets = ["chats", "background"].flatMap((name) => partsOf(redis, poolKey(name, tenant)));
  return sets.map((set) => async (position, size) => {
    const [next, pairs] = await redis.send<[string, string[]]>(["ZSCAN", set, position, "COUNT", String(size)]);
    return { hashes: pairs.filter((_, i) => i % 2 === 0).map((key) => hashOf(redis, key)), next };
  });
}

async function describe(redis: Redis, name: string): Promise<ListedSession | undefined> {
  const found = await redis.run<[number, string | null, string | null] | null>(DESCRIBE, name, []);
  if (!found) return undefined;
  const [format, core, used] = found;
  const { pin, changes = [] } = decodeRecord(format, core, null) ?? {};
  return pin && { key: keyOf(name), record: { pin, changes }, lastUsedAt: decodeTime(used) };
}

/** Which of the walks, and where in that. */
interface Place {
  index: number;
  position: string;
}

function writePlace({ index, position }: Place, shards: readonly string[]): string {
  return writeCursor(
    index === 0 && shards[0] === ONLY_SHARD ? `scan ${position}` : `scan ${position} ${index} ${digestOf(shards)}`,
  );
}

/** One server's position means nothing to another. So after a failover the listing starts again, and skips nothing. */
function readPlace(cursor: string | undefined, shards: readonly string[]): Place {
  if (cursor === undefined) return { index: 0, position: START };
  const place = readCursor(cursor, /^scan (\d{1,19}(?: \d{1,5} \w+)?)$/);
  const [position = START, index = 0, digest = digestOf([ONLY_SHARD])] = place.split(" ");
  return digest === digestOf(shards) ? { index: Number(index), position } : { index: 0, position: START };
}

function digestOf(shards: readonly string[]): string {
  return hash("sha1", shards.join()).slice(0, 8);
}
