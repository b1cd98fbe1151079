/** The names of the tenants that any replica has built for. Each has a ledger of its own in Redis. */
import { startChore } from "../redis/chore.ts";
import { lua, type Redis } from "../redis/connection.ts";
import { tolerateFailure } from "../redis/failure.ts";

/** How long Redis keeps a named tenant's stats after its last call. */
export const TENANT_KEPT_SECONDS = 90 * 24 * 3600;

const KEY = "promptgate:tenants";
const EVERY_MS = 2000;

/** Takes a lifetime in seconds, then names. The set's scores are the times at which they end. */
const RENEW = lua(`
local now = redis.call('TIME')[1]
for i = 2, #ARGV do redis.call('ZADD', KEYS[1], now + ARGV[1], ARGV[i]) end
redis.call('ZREMRANGEBYSCORE', KEYS[1], 0, now)
redis.call('EXPIRE', KEYS[1], ARGV[1])
`);

export interface Roster {
  note(tenant: string): void;
  /** While Redis is out of reach, the names that it last gave. */
  list(): Promise<string[]>;
  close(): Promise<void>;
}

export function createRoster(redis: Redis): Roster {
  const unsent = new Set<string>();
  let known: string[] = [];
  const chore = startChore(EVERY_MS, async () => {
    const names = [...unsent];
    if (names.length > 0) await redis.run(RENEW, KEY, [String(TENANT_KEPT_SECONDS), ...names]);
    for (const name of names) unsent.delete(name);
  });

  return {
    note: (tenant) => void unsent.add(tenant),
    async list() {
      known = (await redis.send<string[]>(["ZRANGE", KEY, "0", "-1"]).catch(tolerateFailure)) ?? known;
      return known;
    },
    close: chore.finish,
  };
}
