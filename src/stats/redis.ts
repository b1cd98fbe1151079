/** Each replica counts in memory, and adds its counts to one shared ledger in batches. */
import { hash, randomUUID } from "node:crypto";
import { startChore } from "../redis/chore.ts";
import { lua, type Redis } from "../redis/connection.ts";
import { createLedger, type Ledger, recordBuild } from "./ledger.ts";
import { addEntries, type Entries, entriesOf } from "./merge.ts";
import { FORMAT, readShared, type Shared } from "./shared.ts";
import type { StatsStore } from "./store.ts";

const KEY = `promptgate:stats:${FORMAT}`;
const EVERY_MS = 2000;
const MOST_ROUNDS = 20;
const RECEIPTS_KEPT = 200;

/** Gives the text and its digest. A key of another type counts as empty. */
const OPEN = `
local text = redis.pcall('GET', KEYS[1])
if type(text) ~= 'string' then text = '' end
local digest = redis.sha1hex(text)
`;
/** Leaves the text out if the caller has it. */
const READ = lua(`${OPEN} return {digest, digest ~= ARGV[1] and text}`);
const SWAP = lua(`${OPEN} return digest == ARGV[1] and redis.call('SET', KEYS[1], ARGV[2])`);

export function createRedisStats(redis: Redis, since: number): StatsStore {
  const replica = randomUUID();
  const own = createLedger(since);
  let unsent = createLedger(since);
  let batch: { number: number; entries: Entries } | undefined;
  let batches = 0;
  /** As last seen. It takes the place of a ledger that Redis has lost. */
  let shared: Shared = { since, receipts: [], agents: [], prefixes: [] };
  let digest = "";
  let readers = 0;

  async function refresh(): Promise<void> {
    const [found, text] = await redis.run<[string, string | null]>(READ, KEY, [digest]);
    digest = found;
    shared = readShared(text) ?? shared;
    if (shared.receipts.some(([id, number]) => id === replica && number === batch?.number)) batch = undefined;
  }

  async function sendBatch(): Promise<void> {
    for (let round = 0; batch && round < MOST_ROUNDS; round++) {
      await refresh();
      if (!batch) return;
      const others = shared.receipts.filter(([id]) => id !== replica).slice(1 - RECEIPTS_KEPT);
      const sum = sumOf(shared, [batch.entries]);
      const next: Shared = { since: sum.since, receipts: [...others, [replica, batch.number]], ...entriesOf(sum) };
      const text = JSON.stringify(next);
      if (!(await redis.run(SWAP, KEY, [digest, text]))) continue;
      shared = next;
      digest = hash("sha1", text);
      batch = undefined;
    }
  }

  const chore = startChore(EVERY_MS, async () => {
    await sendBatch();
    if (!batch && unsent.agents.size > 0) {
      batch = { number: ++batches, entries: entriesOf(unsent) };
      unsent = createLedger(since);
      await sendBatch();
    } else if (readers > 0) await refresh();
  });

  return {
    own,
    record(event) {
      recordBuild(own, event);
      recordBuild(unsent, event);
    },
    async read() {
      readers++;
      await chore.run();
      readers--;
      return sumOf(shared, [...(batch ? [batch.entries] : []), entriesOf(unsent)]);
    },
    close: chore.finish,
  };
}

function sumOf(shared: Shared, more: Entries[]): Ledger {
  const ledger = createLedger(shared.since);
  for (const entries of [shared, ...more]) addEntries(ledger, entries);
  return ledger;
}
