/** Keeps the mirror and Redis in step for the sessions that no call is asking about. */
import { randomUUID } from "node:crypto";
import { type KeyFacts, readKey } from "../../engine/session-key.ts";
import { startChore } from "../../redis/chore.ts";
import { lua, type Redis, tolerateFailure } from "../../redis/connection.ts";
import type { Mirror } from "./mirror.ts";
import type { Pools } from "./pools.ts";

export interface Upkeep {
  /** There is a held write to send. */
  noteHeld(): void;
  /** Tells other replicas of a `PUT` or `DELETE`, so that they neither serve nor restore what it replaced. */
  announce(key: KeyFacts): Promise<void>;
  /** How much longer other replicas may need to send the writes that they held in the last outage. */
  unsettledMs(): number;
  finish(): Promise<void>;
}

const EVERY_MS = 250;
/** A long restoration is spread over runs, so that it delays neither their other work nor a shutdown. */
const RESTORE_MS = 1000;
/** Time for another replica to reconnect, and then to run its upkeep. */
const SETTLE_MS = 1000;
const BATCH = 50;
const RULINGS = "promptgate:rulings";
const RULINGS_KEPT = "10000";

const BEAT = lua(`
local count = redis.call('INCR', KEYS[1])
redis.call('EXPIRE', KEYS[1], 3600)
return count
`);

export function startUpkeep(
  redis: Redis,
  mirror: Mirror,
  pools: Pools,
  reconcile: (key: KeyFacts) => Promise<unknown>,
): Upkeep {
  const counter = `promptgate:replica:${randomUUID()}`;
  let beats = 0;
  let lastRuling = "0-0";
  let anyHeld = false;
  let lastFailure = Number.NEGATIVE_INFINITY;
  /** Keys to reconcile, from the end. */
  let backlog: string[] = [];

  /** A counter that fails to rise shows an empty restart, a flush, an old snapshot or a follower that lagged. */
  async function lostWrites(): Promise<boolean> {
    const before = beats;
    beats = await redis.run<number>(BEAT, counter, []).catch((error) => {
      lastFailure = performance.now();
      throw error;
    });
    return beats <= before || before === 0;
  }

  async function followRulings(): Promise<void> {
    const entries = await redis.send<[string, string[]][]>(["XRANGE", RULINGS, `(${lastRuling}`, "+", "COUNT", "1000"]);
    const keys = new Set(entries.map(([, [, key = ""]]) => key));
    for (const key of keys) if (mirror.recall(readKey(key))) backlog.push(key);
    lastRuling = entries.at(-1)?.[0] ?? lastRuling;
  }

  async function workOffBacklog(): Promise<void> {
    const deadline = performance.now() + RESTORE_MS;
    while (backlog.length > 0 && performance.now() < deadline) {
      const batch = backlog.slice(-BATCH);
      await Promise.all(batch.map((key) => reconcile(readKey(key))));
      backlog.length -= batch.length;
    }
  }

  const chore = startChore(EVERY_MS, async () => {
    if (await lostWrites()) backlog = mirror.keys("all");
    else if (anyHeld && backlog.length === 0) {
      anyHeld = false;
      backlog = mirror.keys("held");
    }
    await followRulings();
    await workOffBacklog();
    await pools.flush();
  });
  void chore.run();

  return {
    noteHeld() {
      anyHeld = true;
    },
    unsettledMs: () => lastFailure + SETTLE_MS - performance.now(),
    async announce({ key }) {
      await redis.send(["XADD", RULINGS, "MAXLEN", "~", RULINGS_KEPT, "*", "key", key]).catch(tolerateFailure);
    },
    finish: chore.finish,
  };
}
