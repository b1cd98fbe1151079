/** Each replica counts in memory, and adds its counts to a shared ledger in batches. In a cluster that is split by agent. */
import { randomUUID } from "node:crypto";
import { DEFAULT_TENANT } from "../contract/caller.ts";
import { startChore } from "../redis/chore.ts";
import type { Redis } from "../redis/connection.ts";
import { finishAll } from "../redis/failure.ts";
import { partFor, partsOf } from "../redis/spread.ts";
import type { AccountName } from "./accounts.ts";
import { shareEvidence } from "./evidence.ts";
import { createLedger, type Ledger, nameIn, recordBuild, recordReport } from "./ledger.ts";
import { type LedgerPart, openLedgerPart } from "./ledger-part.ts";
import { sumOf } from "./merge.ts";
import { TENANT_KEPT_SECONDS } from "./roster.ts";
import { FORMAT } from "./shared.ts";
import type { StatsStore } from "./store.ts";

const KEY = `promptgate:stats:${FORMAT}`;
/** Replicas of an older release go on counting here. It is only read, and added to the rest. */
const FORMAT_1_KEY = "promptgate:stats:1";
const EVERY_MS = 2000;

export function createRedisStats(redis: Redis, since: number, tenant = DEFAULT_TENANT): StatsStore {
  const isDefault = tenant === DEFAULT_TENANT;
  const [ledgerKey, keptSeconds] = isDefault ? [KEY] : [`${KEY}:${tenant}`, TENANT_KEPT_SECONDS];
  const olderKeys = isDefault ? [FORMAT_1_KEY] : [];
  const replica = randomUUID();
  const own = createLedger(since);
  const parts = new Map<string, LedgerPart>();
  let readers = 0;

  const partAt = (key: string): LedgerPart =>
    parts.getOrInsertComputed(key, () => openLedgerPart(redis, key, { replica, since, keptSeconds }));
  const allParts = (): LedgerPart[] => [...olderKeys, ...partsOf(redis, ledgerKey)].map(partAt);

  /** A flood of inline agents goes under one name, so it fills one part and not all of them. */
  function unsentFor({ agent, inline }: AccountName): Ledger {
    return partAt(partFor(redis, ledgerKey, nameIn(own, agent, inline))).unsent();
  }

  const chore = startChore(EVERY_MS, () => finishAll(allParts().map((part) => part.exchange(readers > 0))));
  const evidence = shareEvidence(redis, tenant);

  return {
    own,
    evidence,
    record(event) {
      recordBuild(own, event);
      recordBuild(unsentFor(event), event);
    },
    report(name, reported) {
      recordReport(own, name, reported);
      recordReport(unsentFor(name), name, reported);
    },
    async read() {
      readers++;
      const reached = await chore.run();
      readers--;
      const all = allParts();
      const starts = all.flatMap((part) => part.since() ?? []);
      const counts = all.flatMap((part) => part.counts());
      return { ledger: sumOf(starts.length > 0 ? Math.min(...starts) : since, counts), partial: !reached };
    },
    close: async () => void (await Promise.all([chore.finish(), evidence.close()])),
  };
}
