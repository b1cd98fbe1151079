import type { BuildRecord, Change } from "../engine/history.ts";
import type { HashedLayer } from "../engine/layer.ts";
import type { Pin } from "../engine/pins.ts";
import type { KeyFacts } from "../engine/session-key.ts";

/** A child's prefix and session text as they were first built, and what they were built for. */
export interface SavedChild {
  signature: string;
  prefix: HashedLayer;
  session: HashedLayer;
}

/** Plain data, and never changed in place. A store that is short of room may forget `tools` and `saved`, but keeps the rest. */
export interface SessionRecord {
  pin: Pin;
  last: BuildRecord | undefined;
  changes: readonly Change[];
  /** The tools of the last build. `last.tools` is their id. */
  tools: readonly string[] | undefined;
  saved: SavedChild | undefined;
}

export function withPin(record: SessionRecord | undefined, pin: Pin): SessionRecord {
  return { last: undefined, changes: [], tools: undefined, saved: undefined, ...record, pin };
}

/** What a key held at one moment. */
export interface Slot {
  /** Differs after any write or delete, even where there is no record before or after. */
  version: number | string;
  record: SessionRecord | undefined;
  lastUsedAt: number;
  /** The store could not be reached, and this is what this replica last knew. */
  degraded?: boolean;
}

export interface ListedSession {
  key: string;
  record: SessionRecord;
  lastUsedAt: number;
}

export interface StoreLimits {
  maxPins: number;
  pinTtlSeconds: number;
}

/** Keeps records by key. It knows no pin rule. */
export interface SessionStore {
  /** Reads without changing anything. */
  peek(key: KeyFacts): Promise<Slot>;
  /** Reads, and counts as a use: the record's lifetime starts again. */
  use(key: KeyFacts, now: number): Promise<Slot>;
  /** Writes only if the key is still as `seen` found it. */
  compareAndSet(key: KeyFacts, seen: Slot, record: SessionRecord, now: number): Promise<boolean>;
  delete(key: KeyFacts): Promise<void>;
  list(
    matches: (record: SessionRecord) => boolean,
    cursor: string | undefined,
  ): Promise<{ sessions: ListedSession[]; cursor: string | null }>;
  /** Of this process's own memory. */
  usage(): { pins: number; evictions: number };
  close(): Promise<void>;
}
