/** Sessions as Redis holds them, one hash for each. Every function here may reject with a `RedisFailure`. */
import type { Redis } from "../../redis/connection.ts";
import { tolerateFailure } from "../../redis/failure.ts";
import type { SessionRecord } from "../store.ts";
import { decodeRecord, decodeTime, encodeRecord } from "./format.ts";
import { NO_HEAD } from "./head.ts";
import { hashOf, plainHashOf } from "./names.ts";
import { FOREIGN, READ, WRITE } from "./scripts.ts";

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

function msLeft({ expiresAt }: Life): string {
  return String(Math.max(1, Math.ceil(expiresAt - performance.now())));
}

export function fetchHead(redis: Redis, key: string): Promise<string | null> {
  return redis.send(["HGET", hashOf(redis, key), "head"]);
}

/** If Redis still holds `have`, no record is sent or parsed. `life` may lengthen a pin's own, and never shortens it. */
export async function fetchStored(
  redis: Redis,
  key: string,
  have: Stored | undefined,
  life: Life | undefined,
): Promise<Stored> {
  const hash = hashOf(redis, key);
  const found = await readHash(redis, hash, have, life);
  const mayBeElsewhere = found.head === NO_HEAD && hash !== plainHashOf(key);
  return mayBeElsewhere && (await moveFromPlainName(redis, key)) ? readHash(redis, hash, have, life) : found;
}

/** A record that came into a cluster from one Redis, or from an older release, is under its plain name. */
async function moveFromPlainName(redis: Redis, key: string): Promise<boolean> {
  // That name is usually on another shard, whose outage is no concern of this session.
  const old = await readHash(redis, plainHashOf(key), undefined, undefined).catch(tolerateFailure);
  if (!old || old.head === NO_HEAD || old.head === FOREIGN) return false;
  await swapStored(redis, key, NO_HEAD, old);
  await redis.send(["DEL", plainHashOf(key)]);
  return true;
}

async function readHash(redis: Redis, hash: string, have: Stored | undefined, life: Life | undefined): Promise<Stored> {
  // Counted from before the command, a copy never outlives its original.
  const asked = performance.now();
  const [head, used, ttl, format = 0, core = null, bulk = null] = await redis.run<
    [string, string | null, number, number?, (string | null)?, (string | null)?]
  >(READ, hash, [have?.head ?? "", String(life?.lastUsedAt ?? 0), life ? msLeft(life) : "0"]);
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
  const head = await redis.run<string | null>(WRITE, hashOf(redis, key), args);
  return head === null ? undefined : { head, record, bulkBytes: Buffer.byteLength(bulk), lastUsedAt, expiresAt };
}
