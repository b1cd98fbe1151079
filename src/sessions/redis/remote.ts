/** Sessions as Redis holds them, one hash for each. Every function here may reject with a `RedisFailure`. */
import { DEFAULT_TENANT } from "../../contract/caller.ts";
import { splitName } from "../../engine/stored-name.ts";
import type { Redis } from "../../redis/connection.ts";
import { readCursor, writeCursor } from "../cursor.ts";
import { type ListedSession, PAGE, type PinAndChanges, type SessionRecord, type SessionStore } from "../store.ts";
import { decodeRecord, decodeTime, encodeRecord } from "./format.ts";
import { DESCRIBE, READ, WRITE } from "./scripts.ts";

/** When a session was last used, by the service's clock, and when it ends, by `performance.now()`. */
export interface Life {
  lastUsedAt: number;
  expiresAt: number;
}

/** What Redis holds for a key. There is no record if it holds nothing, a release, or something unreadable. */
export interface Stored extends Life {
  head: string;
  record: SessionRecord | undefined;
  bulkBytes: number;
}

const PREFIX = "promptgate:session:";
/** Other keys may far outnumber ours, and one page should not walk them all. */
const SCANS_PER_PAGE = 20;

export function hashOf(key: string): string {
  return PREFIX + key;
}

function msLeft({ expiresAt }: Life): string {
  return String(Math.max(1, Math.ceil(expiresAt - performance.now())));
}

export function fetchHead(redis: Redis, key: string): Promise<string | null> {
  return redis.send(["HGET", hashOf(key), "head"]);
}

/** If Redis still holds `have`, no record is sent or parsed. `life` may lengthen a pin's own, and never shortens it. */
export async function fetchStored(
  redis: Redis,
  key: string,
  have: Stored | undefined,
  life: Life | undefined,
): Promise<Stored> {
  // Counted from before the command, a copy never outlives its original.
  const asked = performance.now();
  const [head, used, ttl, format = 0, core = null, bulk = null] = await redis.run<
    [string, string | null, number, number?, (string | null)?, (string | null)?]
  >(READ, hashOf(key), [have?.head ?? "", String(life?.lastUsedAt ?? 0), life ? msLeft(life) : "0"]);
  const unchanged = head === have?.head;
  return {
    head,
    record: unchanged ? have.record : decodeRecord(format, core, bulk),
    bulkBytes: unchanged ? have.bulkBytes : Buffer.byteLength(bulk ?? ""),
    lastUsedAt: decodeTime(used),
    expiresAt: asked + ttl,
  };
}

/** Undefined if the key's head is no longer `expected`. */
export async function swapStored(
  redis: Redis,
  key: string,
  expected: string,
  next: Omit<Stored, "bulkBytes">,
): Promise<Stored | undefined> {
  const { record, lastUsedAt, expiresAt } = next;
  const { core, bulk } = record ? encodeRecord(record) : { core: "", bulk: "" };
  const args = [expected, next.head, String(lastUsedAt), msLeft(next), core, bulk];
  const head = await redis.run<string | null>(WRITE, hashOf(key), args);
  return head === null ? undefined : { head, record, bulkBytes: Buffer.byteLength(bulk), lastUsedAt, expiresAt };
}

/** Empty if the key has no pin. */
export async function describeStored(redis: Redis, key: string): Promise<ListedSession[]> {
  const found = await redis.run<[number, string | null, string | null] | null>(DESCRIBE, hashOf(key), []);
  if (!found) return [];
  const [format, core, used] = found;
  const { pin, changes = [] } = decodeRecord(format, core, null) ?? {};
  return pin ? [{ key, record: { pin, changes }, lastUsedAt: decodeTime(used) }] : [];
}

/** The default tenant's sessions. */
export async function listStored(
  redis: Redis,
  matches: (record: PinAndChanges) => boolean,
  cursor: string | undefined,
): ReturnType<SessionStore["list"]> {
  async function describe(hash: string): Promise<ListedSession[]> {
    const key = hash.slice(PREFIX.length);
    if (splitName(key).tenant !== DEFAULT_TENANT) return [];
    return (await describeStored(redis, key)).filter(({ record }) => matches(record));
  }

  let position = cursor === undefined ? "0" : readCursor(cursor, /^scan (\d{1,19})$/);
  const sessions: ListedSession[] = [];
  for (let scans = 0; scans < SCANS_PER_PAGE && sessions.length < PAGE / 2; scans++) {
    const scan = ["SCAN", position, "MATCH", `${PREFIX}*`, "COUNT", String(PAGE)];
    const [next, hashes] = await redis.send<[string, string[]]>(scan);
    sessions.push(...(await Promise.all(hashes.map(describe))).flat());
    if (next === "0") return { sessions, cursor: null };
    position = next;
  }
  return { sessions, cursor: writeCursor(`scan ${position}`) };
}
