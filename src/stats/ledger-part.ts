/** One key of the shared ledger, and what this replica has still to add to it. */
import { hash } from "node:crypto";
import type { Redis } from "../redis/connection.ts";
import { readText, swapText } from "../redis/text.ts";
import { createLedger, type Ledger } from "./ledger.ts";
import { type Entries, entriesOf, sumOf } from "./merge.ts";
import { readShared, type Shared } from "./shared.ts";

export interface LedgerPart {
  /** Where this replica's new counts go. */
  unsent(): Ledger;
  /** Sends them. With `isWanted`, it reads the other replicas' counts even if it has none to send. */
  exchange(isWanted: boolean): Promise<void>;
  /** The shared counts as last seen, and this replica's that are not among them yet. */
  counts(): Entries[];
  /** When the counting began. Undefined if no replica has written this part. */
  since(): number | undefined;
}

interface PartOptions {
  replica: string;
  since: number;
  /** How long Redis keeps the key after its last write. Undefined is for ever. */
  keptSeconds: number | undefined;
}

const MOST_ROUNDS = 20;
const RECEIPTS_KEPT = 200;

export function openLedgerPart(redis: Redis, key: string, { replica, since, keptSeconds }: PartOptions): LedgerPart {
  let unsent = createLedger(since);
  let batch: { number: number; entries: Entries } | undefined;
  let batches = 0;
  /** As last seen. It takes the place of a ledger that Redis has lost. */
  let shared: Shared = { since, receipts: [], ...entriesOf(unsent) };
  let digest = "";

  async function refresh(): Promise<void> {
    const found = await readText(redis, key, digest);
    digest = found.digest;
    shared = readShared(found.text) ?? shared;
    if (shared.receipts.some(([id, number]) => id === replica && number === batch?.number)) batch = undefined;
    // The key is gone. Its agents may get no more calls, so it is not left to the next batch to bring it back.
    if (found.text === "" && shared.receipts.length > 0 && !batch) await write(shared);
  }

  async function write(next: Shared): Promise<boolean> {
    const text = JSON.stringify(next);
    if (!(await swapText(redis, key, digest, text, keptSeconds))) return false;
    shared = next;
    digest = hash("sha1", text);
    return true;
  }

  async function sendBatch(): Promise<void> {
    for (let round = 0; batch && round < MOST_ROUNDS; round++) {
      await refresh();
      if (!batch) return;
      const others = shared.receipts.filter(([id]) => id !== replica).slice(1 - RECEIPTS_KEPT);
      const sum = entriesOf(sumOf(shared.since, [shared, batch.entries]));
      if (await write({ since: shared.since, receipts: [...others, [replica, batch.number]], ...sum }))
        batch = undefined;
    }
  }

  return {
    unsent: () => unsent,
    async exchange(isWanted) {
      await sendBatch();
      if (!batch && unsent.accounts.size > 0) {
        batch = { number: ++batches, entries: entriesOf(unsent) };
        unsent = createLedger(since);
        await sendBatch();
      } else if (isWanted) await refresh();
    },
    counts: () => [shared, ...(batch ? [batch.entries] : []), entriesOf(unsent)],
    since: () => (shared.receipts.length > 0 ? shared.since : undefined),
  };
}
