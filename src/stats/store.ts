import { createEvidenceStore, type EvidenceStore } from "../cache/evidence.ts";
import type { Reported } from "../cache/reports.ts";
import type { AccountName } from "./accounts.ts";
import { type BuildEvent, createLedger, type Ledger, recordBuild, recordReport } from "./ledger.ts";

/** `record`, `report` and `evidence` are on a request's path, and must not wait for anything. */
export interface StatsStore {
  record(event: BuildEvent): void;
  report(name: AccountName, reported: Reported): void;
  /** What `retention: "auto"` goes by. */
  readonly evidence: EvidenceStore;
  /** What this process has built. Prometheus adds replicas up by itself. */
  readonly own: Ledger;
  /** What all replicas have built. It is `partial` where the others could not be asked. */
  read(): Promise<{ ledger: Ledger; partial: boolean }>;
  close(): Promise<void>;
}

export function createMemoryStats(now: number): StatsStore {
  const own = createLedger(now);
  return {
    own,
    evidence: createEvidenceStore(),
    record: (event) => recordBuild(own, event),
    report: (name, reported) => recordReport(own, name, reported),
    read: async () => ({ ledger: own, partial: false }),
    close: async () => {},
  };
}
