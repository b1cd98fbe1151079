/** The name of a session's hash in Redis. */
import type { Redis } from "../../redis/connection.ts";

const PLAIN = "promptgate:session:";
/** A cluster places a name by what stands in its braces, so `{acme}:1` and `{acme}:2` would share a shard. */
const ESCAPED = "promptgate:session-escaped:";

/** A pattern for `SCAN` that matches both. */
export const ANY_HASH = "promptgate:session*";

export function plainHashOf(key: string): string {
  return PLAIN + key;
}

export function hashOf({ shards }: Redis, key: string): string {
  return shards.isCluster && key.includes("{") ? ESCAPED + key.replace(/[{%]/g, encodeURIComponent) : PLAIN + key;
}

export function keyOf(hash: string): string {
  return hash.startsWith(PLAIN)
    ? hash.slice(PLAIN.length)
    : hash.slice(ESCAPED.length).replace(/%7B|%25/g, decodeURIComponent);
}

export function shardOf(redis: Redis, key: string): string | undefined {
  return redis.shards.nameOf(hashOf(redis, key));
}
