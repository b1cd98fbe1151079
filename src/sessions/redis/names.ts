/** The name of a session's hash in Redis. */
import type { Redis } from "../../redis/connection.ts";

const PLAIN = "promptgate:session:";
/**
 * A cluster places a name by what stands in its first braces, so `{acme}:1` and `{acme}:2` would share a shard. If those
 * braces are empty, it goes by the whole name.
 */
const SPREAD = "promptgate:session{}:";

/** A pattern for `SCAN` that matches both. */
export const ANY_HASH = "promptgate:session[:{]*";

export function plainHashOf(key: string): string {
  return PLAIN + key;
}

export function hashOf({ shards }: Redis, key: string): string {
  return shards.isCluster && key.includes("{") ? SPREAD + key : PLAIN + key;
}

export function keyOf(hash: string): string {
  return hash.slice(hash.startsWith(PLAIN) ? PLAIN.length : SPREAD.length);
}

export function shardOf(redis: Redis, key: string): string | undefined {
  return redis.shards.nameOf(hashOf(redis, key));
}
