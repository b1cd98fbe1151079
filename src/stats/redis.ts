/** Each replica counts in memory, and adds its counts to one shared ledger in batches. */
import { hash, randomUUID } from "node:crypto";
import { DEFAULT_TENANT } from "../contract/caller.ts";
import { startChore } from "../redis/chore.ts";
import type { Redis } from "../redis/connection.ts";
import { readText, swapText } from "../redis/text.ts";
import { shareEvidence } from "./evidence.ts";
import { createLedger, type Ledger, recordBuild, recordReport } from "./ledger.ts";
import { addEntries, type Entries, entriesOf } from "./merge.ts";
import { TENANT_KEPT_SECONDS } from "./roster.ts";
import { FORMAT, readShared, type Shared } from "./shared.ts";
import type { StatsStore } from "./store.ts";

const KEY = `promptgate:stats:${FORMAT}`;
const EVERY_MS = 2000;
const MOST_ROUNDS = 20;
const RECEIPTS_KEPT = 200;

export function createRedisStats(redis: Redis, since: number, tenant = DEFAULT_TENANT): StatsStore {
  const [key, keptSeconds] = tenant === DEFAULT_TENANT ? [KEY] : [`${KEY}:${tenant}`, TENANT_KEPT_SECONDS];
  const replica = randomUUID();
  const own = createLedger(since);
  let unsent = createLedger(since);
  let batch: { number: number; entries: Entries } | undefined;
  let batches = 0;
  /** As last seen. It takes the place of a ledger that Redis has lost. */
  let shared: Shared = { since, receipts: [], agents: [], prefixes: [], accounts: [] };
  let digest = "";
  let readers = 0;

  async function refresh(): Promise<void> {
    const found = await readText(redis, key, digest);
    digest = found.digest;
    shared = readShared(found.text) ?? shared;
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
      if (!(await swapText(redis, key, digest, text, keptSeconds))) continue;
      shared = next;
      digest = hash("sha1", text);
      batch = undefined;
    }
  }

  const chore = startChore(EVERY_MS, async () => {
    await sendBatch();
    if (!batch && unsent.accounts.size > 0) {
      batch = { number: ++batches, entries: entriesOf(unsent) };
      unsent = createLedger(since);
      await sendBatch();
    } else if (readers > 0) await refresh();
  });

  const evidence = shareEvidence(redis, tenant);

  return {
    own,
    evidence,
    record(event) {
      recordBuild(own, event);
      recordBuild(unsent, event);
    },
    report(name, reported) {
      recordReport(own, name, reported);
      recordReport(unsent, name, reported);
    },
    async read() {
      readers++;
      const reached = await chore.run();
      readers--;
      return { ledger: sumOf(shared, [...(batch ? [batch.entries] : []), entriesOf(unsent)]), partial: !reached };
    },
    close: async () => void (await Promise.all([chore.finish(), evidence.close()])),
  };
}

function sumOf(shared: Shared, more: Entries[]): Ledger {
  const ledger = createLedger(shared.since);
  for (const entries of [shared, ...more]) addEntries(ledger, entries);
  return ledger;
}
