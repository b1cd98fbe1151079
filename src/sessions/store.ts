import { PromptgateError } from "../contract/error.ts";
import type { Limits } from "../engine/call.ts";
import type { BuildRecord, Change } from "../engine/history.ts";
import type { HashedLayer } from "../engine/layer.ts";
import type { Pin } from "../engine/pins.ts";
import type { KeyFacts } from "../engine/session-key.ts";

/** A child's prefix and session text as they were first built, and what they were built for. */
export interface SavedChild {
  signature: string;
  /** The key of its parent, if it named one. */
  parent?: string;
  /** The agent whose files it was built from, if a rollout had moved it. */
  builtFrom?: string;
  prefix: HashedLayer;
  session: HashedLayer;
}

/** Plain data, and never changed in place. A store that is short of room may forget `tools` and `saved`, but keeps the rest. */
export interface SessionRecord {
  /** A record has no pin when all that it says is that the session is shared. */
  pin: Pin | undefined;
  /** A call has said that several people read this session, and none has said otherwise since. */
  shared: boolean;
  last: BuildRecord | undefined;
  limits: Limits | undefined;
  changes: readonly Change[];
  /** The tools that its children may have. `limits.toolsId` is their id. */
  tools: readonly string[] | undefined;
  saved: SavedChild | undefined;
}

export const NO_RECORD: SessionRecord = {
  pin: undefined,
  shared: false,
  last: undefined,
  limits: undefined,
  changes: [],
  tools: undefined,
  saved: undefined,
};

/** What a key held at one moment. */
export interface Slot {
  /** Differs after any write or delete, even where there is no record before or after. */
  version: number | string;
  record: SessionRecord | undefined;
  lastUsedAt: number;
  /** The store could not be reached, and this is what this replica last knew. */
  degraded?: boolean;
  /** What is more, this replica has never read the session from the store. */
  unseen?: boolean;
}

/** What an operator sees of a session. */
export interface PinAndChanges {
  pin: Pin;
  changes: readonly Change[];
}

export interface ListedSession {
  /** As it is stored. */
  key: string;
  record: PinAndChanges;
  lastUsedAt: number;
}

export interface StoreLimits {
  /** For the default tenant, and for each named one. */
  maxPins: number;
  tenantPins?: number;
  pinTtlSeconds: number;
}

export interface Usage {
  pins: number;
  evictions: number;
}

/** `lost` is to another write. `held` is in this replica's memory alone, until the store can be reached. */
export type Written = "stored" | "lost" | "held";

/** About how many sessions a page lists. */
export const PAGE = 100;

/** The least time that a released key keeps its version: longer than any call lasts. */
export const RELEASE_MS = 300_000;

/** Every round of a race has a winner, so only a key that very many calls change at once can use these up. */
export const MOST_ROUNDS = 100;

export function tooBusy(): PromptgateError {
  return new PromptgateError("overloaded", "Too many calls are changing this session at once.");
}

export function storeUnavailable(): PromptgateError {
  return new PromptgateError("store-unavailable", "The session store is out of reach.");
}

/** Keeps records by key. It knows no pin rule. */
export interface SessionStore {
  /** Reads without changing anything. */
  peek(key: KeyFacts): Promise<Slot>;
  /** The same, for a child's parent. After an outage it first gives other replicas time to send what they held. */
  peekParent(key: KeyFacts): Promise<Slot>;
  /** Reads, and counts as a use: the record's lifetime starts again. */
  use(key: KeyFacts, now: number): Promise<Slot>;
  /** Writes only if the key is still as `seen` found it. */
  compareAndSet(key: KeyFacts, seen: Slot, record: SessionRecord, now: number): Promise<Written>;
  /** An operator's compare-and-set, which is stored or refused but never held. No record releases the key. */
  overrule(key: KeyFacts, seen: Slot, record: SessionRecord | undefined, now: number): Promise<boolean>;
  list(
    matches: (record: PinAndChanges) => boolean,
    cursor: string | undefined,
    tenant: string,
  ): Promise<{ sessions: ListedSession[]; cursor: string | null; partial?: boolean }>;
  /** Of this process's own memory. */
  usage(): Usage;
  close(): Promise<void>;
}
