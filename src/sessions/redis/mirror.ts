/** What this replica last knew of each session. It spares a warm build the record's transfer, and outlasts Redis. */
import type { KeyFacts } from "../../engine/session-key.ts";
import { RELEASE_MS, type SessionRecord, type StoreLimits, type Usage } from "../store.ts";
import { createReleases, createTable } from "../table.ts";
import { NO_HEAD } from "./head.ts";
import type { Life, Stored } from "./remote.ts";

export interface Known extends Stored {
  /** The head, and more if the record is held. */
  version: string;
  /** The record was changed after `head`, and Redis has not got it yet. */
  held: boolean;
  /** The record is all that Redis has under `head`: nothing is held, and no bulk was forgotten here. */
  exact: boolean;
  /** Until then, a use need not be written to Redis. */
  freshUntil: number;
}

export interface Mirror {
  recall(key: KeyFacts): Known | undefined;
  confirm(key: KeyFacts, stored: Stored): void;
  /** Keeps a write that Redis could not take. */
  hold(key: KeyFacts, record: SessionRecord, now: number): void;
  /** Counts a use that Redis could not be told of. */
  use(key: KeyFacts, now: number): void;
  /** Pins, from the least recently used. `all` ends with the releases. */
  keys(which: "held" | "all"): string[];
  /** The life of a pin that is used now, or of a release that is made now. */
  lifeFrom(now: number, of: "pin" | "release"): Life;
  /** How closely Redis follows a session's time of use. */
  grainMs: number;
  usage(): Usage;
}

interface Note {
  head: string;
  /** Zero, or a number that no other held write has. */
  held: number;
  hasTools: boolean;
  hasSaved: boolean;
  bulkBytes: number;
  expiresAt: number;
  freshUntil: number;
}

export function createMirror(limits: StoreLimits): Mirror {
  const pinMs = Math.ceil(limits.pinTtlSeconds * 1000);
  // A release lasts as long as any replica's copy of the pin can, so a key that holds nothing was lost, not released.
  const releaseMs = Math.max(pinMs, RELEASE_MS);
  const grainMs = Math.min(5000, pinMs / 100);
  const table = createTable<Note>(limits);
  const releases = createReleases<Stored>(releaseMs);
  let holds = 0;

  function recall(key: KeyFacts): Known | undefined {
    const row = table.peek(key);
    if (!row) {
      const release = releases.get(key.key);
      if (!release || release.expiresAt <= performance.now()) return undefined;
      return { ...release, version: release.head, held: false, exact: true, freshUntil: 0 };
    }
    const { record, lastUsedAt } = row;
    const { head, held, hasTools, hasSaved, bulkBytes, expiresAt, freshUntil } = row.version;
    if (expiresAt <= performance.now()) return undefined;
    // Another session may have brought the same list. If Redis lacks it for this one, the next build must write it.
    if (!hasTools) record.tools = undefined;
    const exact = !held && hasTools === (record.tools !== undefined) && hasSaved === (record.saved !== undefined);
    const version = held ? `${head}+${held}` : head;
    return { head, version, record, lastUsedAt, expiresAt, bulkBytes, held: held > 0, exact, freshUntil };
  }

  function keep(key: KeyFacts, stored: Stored, held: number): void {
    const { head, record, lastUsedAt, expiresAt, bulkBytes } = stored;
    releases.delete(key.key);
    if (!record) {
      table.delete(key);
      if (head !== NO_HEAD) releases.set(key.key, stored);
      return;
    }
    const [hasTools, hasSaved] = [record.tools !== undefined, record.saved !== undefined];
    const freshUntil = expiresAt - pinMs + grainMs;
    table.set(key, {
      version: { head, held, hasTools, hasSaved, bulkBytes, expiresAt, freshUntil },
      record,
      lastUsedAt,
    });
  }

  const lifeFrom: Mirror["lifeFrom"] = (now, of) => ({
    lastUsedAt: now,
    expiresAt: performance.now() + (of === "pin" ? pinMs : releaseMs),
  });

  return {
    recall,
    confirm: (key, stored) => keep(key, stored, 0),

    hold(key, record, now) {
      keep(key, { head: recall(key)?.head ?? NO_HEAD, record, bulkBytes: 0, ...lifeFrom(now, "pin") }, ++holds);
    },

    use(key, now) {
      const row = recall(key) && table.use(key, now);
      if (row) row.version.expiresAt = performance.now() + pinMs;
    },

    keys(which) {
      const keys: string[] = [];
      table.forEach(({ version }, key) => {
        if (which === "all" || version.held) keys.push(key);
      });
      return which === "all" ? keys.concat([...releases.keys()]) : keys;
    },

    lifeFrom,
    grainMs,
    usage: table.usage,
  };
}
