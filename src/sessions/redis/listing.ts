/** Lists the default tenant's sessions by walking each shard in turn. */
import { hash } from "node:crypto";
import { DEFAULT_TENANT } from "../../contract/caller.ts";
import { splitName } from "../../engine/stored-name.ts";
import type { Redis } from "../../redis/connection.ts";
import { OFFLINE, tolerateFailure } from "../../redis/failure.ts";
import { ONLY_SHARD } from "../../redis/shards.ts";
import { readCursor, writeCursor } from "../cursor.ts";
import { type ListedSession, PAGE, type PinAndChanges, type SessionStore } from "../store.ts";
import { decodeRecord, decodeTime } from "./format.ts";
import { ANY_HASH, keyOf } from "./names.ts";
import { DESCRIBE } from "./scripts.ts";

/** Other keys may far outnumber ours, and one page should not walk them all. */
const SCANS_PER_PAGE = 20;
const START = "0";

/** A shard that is out of reach is passed over, and the page says so. It rejects if all of them are. */
export async function listStored(
  redis: Redis,
  matches: (record: PinAndChanges) => boolean,
  cursor: string | undefined,
): ReturnType<SessionStore["list"]> {
  const shards = redis.shards.names();
  let { index, position } = readPlace(cursor, shards);
  if (shards.length === 0) throw OFFLINE;
  const sessions: ListedSession[] = [];
  let failures = 0;
  for (let scans = 0; scans < SCANS_PER_PAGE && sessions.length < PAGE / 2 && index < shards.length; scans++) {
    const step = await scan(redis, shards[index] as string, position).catch(tolerateFailure);
    if (!step && ++failures === shards.length) throw OFFLINE;
    sessions.push(...(step?.sessions ?? []).filter(({ record }) => matches(record)));
    position = step?.next ?? START;
    if (position === START) index++;
  }
  const next = index < shards.length ? writePlace({ index, position }, shards) : null;
  return { sessions, cursor: next, partial: failures > 0 };
}

async function scan(
  redis: Redis,
  shard: string,
  position: string,
): Promise<{ sessions: ListedSession[]; next: string }> {
  const command = ["SCAN", position, "MATCH", ANY_HASH, "COUNT", String(PAGE)];
  const [next, hashes] = await redis.shards.sendTo<[string, string[]]>(shard, command);
  const own = hashes.filter((name) => splitName(keyOf(name)).tenant === DEFAULT_TENANT);
  return { sessions: (await Promise.all(own.map((name) => describe(redis, name)))).flat(), next };
}

/** Empty if the hash has no pin. */
export async function describe(redis: Redis, name: string): Promise<ListedSession[]> {
  const found = await redis.run<[number, string | null, string | null] | null>(DESCRIBE, name, []);
  if (!found) return [];
  const [format, core, used] = found;
  const { pin, changes = [] } = decodeRecord(format, core, null) ?? {};
  return pin ? [{ key: keyOf(name), record: { pin, changes }, lastUsedAt: decodeTime(used) }] : [];
}

/** A shard by its place in the list of shards, and a cursor of its `SCAN`. */
interface Place {
  index: number;
  position: string;
}

function writePlace({ index, position }: Place, shards: readonly string[]): string {
  return writeCursor(shards[0] === ONLY_SHARD ? `scan ${position}` : `scan ${position} ${index} ${digestOf(shards)}`);
}

/** One server's position means nothing to another. So after a failover the listing starts again, and skips nothing. */
function readPlace(cursor: string | undefined, shards: readonly string[]): Place {
  if (cursor === undefined) return { index: 0, position: START };
  const place = readCursor(cursor, /^scan (\d{1,19}(?: \d{1,5} \w+)?)$/);
  const [position = START, index = 0, digest = digestOf([ONLY_SHARD])] = place.split(" ");
  return digest === digestOf(shards) ? { index: Number(index), position } : { index: 0, position: START };
}

export function digestOf(shards: readonly string[]): string {
  return hash("sha1", shards.join()).slice(0, 8);
}
