/** What builds work with. `service/` makes one of these for each tenant. */

import type { Forecaster } from "../cache/forecast.ts";
import type { PriceOf } from "../cache/prices.ts";
import type { ReportReader } from "../cache/reports.ts";
import type { Sized, Threads } from "../cache/threads.ts";
import type { Catalog } from "../catalog/load.ts";
import { toolNames } from "../contract/typed-names.ts";
import type { Layer } from "../engine/layer.ts";
import type { SessionStore } from "../sessions/store.ts";
import type { StatsStore } from "../stats/store.ts";
import { createMeters, type Meter } from "../tokens/meter.ts";
import { createMemos, type Memos } from "./memos.ts";

/** Enough to make a prompt, with no session and no stats. */
export interface Assembler {
  memos: Memos;
  /** The prefixes in `memos` that this tenant has had. */
  usedPrefixes: WeakSet<Layer>;
  createMeter(): Meter;
  /** Tool names or capabilities that no run gets. */
  disabledTools: readonly string[];
}

export interface Builder extends Assembler {
  tenant: string;
  catalog: { readonly current: Catalog };
  sessions: SessionStore;
  /** By session, when the last of the calls that wait to try again will be done. */
  retries: Map<string, Promise<void>>;
  stats: StatsStore;
  forecast: Forecaster;
  readReport: ReportReader;
  /** The last call of each session that gives `historyTokens` and no `after`. */
  threads: Threads<Sized>;
  /** The price list is large, so it loads on first use. */
  prices(): Promise<PriceOf>;
  clock(): number;
  /** Called for each call that is answered without the session store. */
  onDegraded(): void;
}

export function createAssembler(disabled: readonly string[] = []): Assembler {
  const disabledTools = toolNames(disabled);
  return { memos: createMemos(), usedPrefixes: new WeakSet(), createMeter: createMeters(), disabledTools };
}
