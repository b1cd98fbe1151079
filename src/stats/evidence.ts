/**
 * Replicas learn together which cache lifetimes pay. Each sees only some of the calls, and would take the gaps between
 * them for longer than they are. So each sends what it saw to Redis, where the gaps are taken between all replicas' calls.
 */
import { crc32 } from "node:zlib";
import * as z from "zod";
import {
  createEvidenceStore,
  type Evidence,
  type EvidenceStore,
  type Use,
  withEvidence,
  withUse,
} from "../cache/evidence.ts";
import { startChore } from "../redis/chore.ts";
import type { Redis } from "../redis/connection.ts";
import { finishAll } from "../redis/failure.ts";
import { readableItems, readJson } from "../redis/json.ts";
import { readText, swapText } from "../redis/text.ts";

/** A fixed number of keys with a few entries each, so that Redis holds a bounded amount, spread over its shards. */
const BUCKETS = 2048;
const PER_BUCKET = 8;
const KEPT_SECONDS = 7 * 24 * 3600;
const EVERY_MS = 2000;
/** What one run sends at most. A flood of one-off prefixes past that is left to each replica. */
const MOST_UNSENT = 500;
/** Every fifth run also reads what the others have added to the entries that this replica used last. */
const REFRESH = { everyRuns: 5, entries: 100, entriesOfNamedTenant: 20 };
const MOST_ROUNDS = 5;

const Amount = z.number().min(0);
const Bucket = readableItems(
  z.tuple([
    z.string(),
    z.object({
      lastAt: Amount,
      calls: Amount,
      weight: Amount,
      tokens: Amount,
      readIfShort: Amount,
      readIfLong: Amount,
    }),
  ]),
);

/** The gap before the first use is known only once the shared entry is read. The rest are summed here. */
interface Unsent {
  first: Use;
  rest: Evidence;
}

export function shareEvidence(redis: Redis, tenant = ""): EvidenceStore & { close(): Promise<void> } {
  const own = createEvidenceStore();
  let unsent = new Map<string, Unsent>();
  let lastSentAt = Number.NEGATIVE_INFINITY;
  let runs = 0;
  const refreshed = tenant ? REFRESH.entriesOfNamedTenant : REFRESH.entries;

  async function exchange(id: string, news: Unsent | undefined): Promise<void> {
    const key = `promptgate:evidence:1:${crc32(id) % BUCKETS}${tenant && `:${tenant}`}`;
    for (let round = 0; round < MOST_ROUNDS; round++) {
      const { digest, text } = await readText(redis, key);
      const bucket = new Map(readJson(Bucket, text));
      let shared = bucket.get(id);
      if (news) {
        shared = withNews(shared, news);
        bucket.set(id, shared);
        const latest = [...bucket].sort(([, a], [, b]) => b.lastAt - a.lastAt).slice(0, PER_BUCKET);
        if (!(await swapText(redis, key, digest, JSON.stringify(latest), KEPT_SECONDS))) continue;
      }
      const since = unsent.get(id);
      const mine = own.kept.peek(id);
      if (shared && mine) Object.assign(mine, since ? withNews(shared, since) : shared);
      return;
    }
  }

  // What an outage keeps from Redis is dropped. It is only evidence, and this replica has learnt from it.
  const chore = startChore(EVERY_MS, async () => {
    const sending = unsent;
    unsent = new Map();
    const recent = ++runs % REFRESH.everyRuns === 0 ? own.kept.keys().take(refreshed) : [];
    await finishAll([...new Set([...sending.keys(), ...recent])].map((id) => exchange(id, sending.get(id))));
  });

  return {
    get: own.get,
    add(id, use) {
      own.add(id, use);
      const news = unsent.get(id);
      if (news) withUse(news.rest, use);
      else if (unsent.size < MOST_UNSENT)
        unsent.set(id, { first: use, rest: withUse(undefined, { ...use, repeated: undefined }) });
      // A quiet replica need not wait for the timer.
      if (Math.abs(use.at - lastSentAt) < EVERY_MS) return;
      lastSentAt = use.at;
      void chore.run();
    },
    close: chore.finish,
  };
}

function withNews(shared: Evidence | undefined, { first, rest }: Unsent): Evidence {
  return withEvidence(withUse(shared, first), rest);
}
