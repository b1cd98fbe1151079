/** Keeps the mirror and Redis in step for the sessions that no call is asking about. Shards fail apart, so each is kept apart. */
import { randomUUID } from "node:crypto";
import { type KeyFacts, readKey } from "../../engine/session-key.ts";
import { startChore } from "../../redis/chore.ts";
import { lua, type Redis } from "../../redis/connection.ts";
import { finishAll, OFFLINE, tolerateFailure } from "../../redis/failure.ts";
import { keyOn } from "../../redis/spread.ts";
import type { Mirror } from "./mirror.ts";
import { shardOf } from "./names.ts";
import type { Pools } from "./pools.ts";

export interface Upkeep {
  /** There is a held write to send. */
  noteHeld(key: KeyFacts): void;
  /** Tells other replicas of a `PUT` or `DELETE`, so that they neither serve nor restore what it replaced. */
  announce(key: KeyFacts): Promise<void>;
  /** How much longer other replicas may need to send the writes that they held in the last outage of this key's shard. */
  unsettledMs(key: KeyFacts): number;
  finish(): Promise<void>;
}

interface Shard {
  name: string;
  /** This replica's counter on the shard, and its last value. */
  counter: string | undefined;
  beats: number;
  /** The shard's stream of rulings, and the last entry that was read from it. */
  rulings: string | undefined;
  lastRuling: string;
  anyHeld: boolean;
  lastFailure: number;
  /** Keys to reconcile, from the end. Those of other shards are passed over. */
  backlog: string[];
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

function newShard(name: string, lastFailure: number): Shard {
  return {
    name,
    counter: undefined,
    beats: 0,
    rulings: undefined,
    lastRuling: "0-0",
    anyHeld: false,
    lastFailure,
    backlog: [],
  };
}

export function startUpkeep(
  redis: Redis,
  mirror: Mirror,
  pools: Pools,
  reconcile: (key: KeyFacts) => Promise<unknown>,
): Upkeep {
  const counter = `promptgate:replica:${randomUUID()}`;
  const shards = new Map(redis.shards.names().map((name) => [name, newShard(name, Number.NEGATIVE_INFINITY)]));

  const shardFor = (key: KeyFacts): Shard | undefined => shards.get(shardOf(redis, key.key) as string);

  function noteHeld(key: KeyFacts): void {
    // A shard that is not known yet will have all its keys reconciled.
    const shard = shardFor(key);
    if (shard) shard.anyHeld = true;
  }

  /** A new name is a new shard or a failover. The keys of a shard that is gone are now on the others. */
  function followShards(): void {
    const names = redis.shards.names();
    for (const name of names) if (!shards.has(name)) shards.set(name, newShard(name, performance.now()));
    for (const name of shards.keys()) {
      if (names.includes(name)) continue;
      shards.delete(name);
      for (const other of shards.values()) other.anyHeld = true;
    }
  }

  /**
   * A counter that fails to rise shows an empty restart, a flush, an old snapshot or a follower that lagged. A first
   * count shows nothing, so a new primary is taken to have lost writes.
   */
  async function lostWrites(shard: Shard): Promise<boolean> {
    if (!shard.counter || redis.shards.nameOf(shard.counter) !== shard.name) {
      shard.counter = keyOn(redis, shard.name, counter) as string;
      shard.beats = 0;
    }
    const before = shard.beats;
    shard.beats = await redis.run<number>(BEAT, shard.counter, []).catch((error) => {
      shard.lastFailure = performance.now();
      throw error;
    });
    return shard.beats <= before || before === 0;
  }

  async function followRulings(shard: Shard): Promise<void> {
    // A resharding can give the shard another stream.
    const rulings = keyOn(redis, shard.name, RULINGS);
    if (!rulings) return;
    if (rulings !== shard.rulings) Object.assign(shard, { rulings, lastRuling: "0-0" });
    const range = ["XRANGE", rulings, `(${shard.lastRuling}`, "+", "COUNT", "1000"];
    const entries = await redis.send<[string, string[]][]>(range);
    const keys = new Set(entries.map(([, [, key = ""]]) => key));
    for (const key of keys) if (mirror.recall(readKey(key))) shard.backlog.push(key);
    shard.lastRuling = entries.at(-1)?.[0] ?? shard.lastRuling;
  }

  /** For a key of another shard. Its write may have been held before it moved there, and its pool may be on this one. */
  function passOver(key: KeyFacts): void {
    const known = mirror.recall(key);
    if (known?.held) noteHeld(key);
    else if (known?.record) pools.note(key, known);
  }

  async function workOffBacklog(shard: Shard): Promise<void> {
    const deadline = performance.now() + RESTORE_MS;
    while (shard.backlog.length > 0 && performance.now() < deadline) {
      const batch = shard.backlog.slice(-BATCH).map(readKey);
      const { own = [], others = [] } = Object.groupBy(batch, (key) => (shardFor(key) === shard ? "own" : "others"));
      others.forEach(passOver);
      await Promise.all(own.map(reconcile));
      shard.backlog.length -= batch.length;
    }
  }

  async function tend(shard: Shard): Promise<void> {
    if (await lostWrites(shard)) shard.backlog = mirror.keys("all");
    else if (shard.anyHeld && shard.backlog.length === 0) {
      shard.anyHeld = false;
      shard.backlog = mirror.keys("held");
    }
    await followRulings(shard);
    await workOffBacklog(shard);
  }

  const chore = startChore(EVERY_MS, async () => {
    followShards();
    if (shards.size === 0) throw OFFLINE;
    await finishAll([...shards.values()].map(tend)).finally(pools.flush);
  });
  void chore.run();

  return {
    noteHeld,
    unsettledMs(key) {
      const shard = shardFor(key);
      return shard ? shard.lastFailure + SETTLE_MS - performance.now() : SETTLE_MS;
    },
    async announce({ key }) {
      const rulings = keyOn(redis, shardOf(redis, key) as string, RULINGS) ?? RULINGS;
      await redis.send(["XADD", rulings, "MAXLEN", "~", RULINGS_KEPT, "*", "key", key]).catch(tolerateFailure);
    },
    finish: chore.finish,
  };
}
