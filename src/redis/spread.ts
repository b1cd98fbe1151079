/** Names for keys that every replica writes to, so that a cluster has no one key or shard that carries them all. */
import { crc32 } from "node:zlib";
import type { Redis } from "./connection.ts";

/** Replicas must agree on it. */
const PARTS = 16;

/** The keys that a pool or a ledger is split over. Outside a cluster there is one, `key` itself. */
export function partsOf({ shards }: Redis, key: string): string[] {
  return Array.from({ length: shards.isCluster ? PARTS : 1 }, (_, part) => numbered(key, part));
}

/** The one of `partsOf` that `member` belongs in. */
export function partFor({ shards }: Redis, key: string, member: string): string {
  return numbered(key, shards.isCluster ? crc32(member) % PARTS : 0);
}

/** The first of `key`, `key#1`, `key#2` and so on that falls on `shard`. Undefined if that is no longer a shard. */
export function keyOn({ shards }: Redis, shard: string, key: string): string | undefined {
  if (!shards.names().includes(shard)) return undefined;
  let number = 0;
  while (shards.nameOf(numbered(key, number)) !== shard) number++;
  return numbered(key, number);
}

function numbered(key: string, number: number): string {
  return number === 0 ? key : `${key}#${number}`;
}
