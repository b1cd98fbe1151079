import { type BuildEvent, createLedger, type Ledger, recordBuild } from "./ledger.ts";

export interface StatsStore {
  /** On the request's path: it must not wait for anything. */
  record(event: BuildEvent): void;
  /** What this process has built. Prometheus adds replicas up by itself. */
  readonly own: Ledger;
  /** What all replicas have built. */
  read(): Promise<Ledger>;
  close(): Promise<void>;
}

export function createMemoryStats(now: number): StatsStore {
  const own = createLedger(now);
  return { own, record: (event) => recordBuild(own, event), read: async () => own, close: async () => {} };
}
