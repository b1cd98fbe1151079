/** Records in this process's memory, bounded in count, bytes and age. */
import { LRUCache } from "lru-cache";
import { type BuildRecord, sameRecord } from "../engine/history.ts";
import { bytesOfLayer } from "../engine/layer.ts";
import type { KeyFacts } from "../engine/session-key.ts";
import { detach } from "../engine/text.ts";
import type { SavedChild, SessionRecord, StoreLimits, Usage } from "./store.ts";

/** `V` is what the table's owner notes about each write. */
export interface Row<V> {
  version: V;
  record: SessionRecord;
  lastUsedAt: number;
}

export interface Entry<V> extends Pick<SessionRecord, "pin" | "shared" | "last" | "limits" | "changes"> {
  version: V;
  lastUsedAt: number;
  hasSaved: boolean;
}

export interface Table<V> {
  peek(key: KeyFacts): Row<V> | undefined;
  /** Starts the row's lifetime again. */
  use(key: KeyFacts, now: number): Row<V> | undefined;
  set(key: KeyFacts, row: Row<V>): void;
  delete(key: KeyFacts): void;
  /** Background keys and then chats, each from the least recently used. */
  forEach(visit: (entry: Entry<V>, key: string) => void): void;
  usage(): Usage;
}

const MIB = 2 ** 20;
const BYTES_PER_PIN = 2048;

export function createTable<V>({ maxPins, pinTtlSeconds }: StoreLimits): Table<V> {
  let evictions = 0;
  // The bulky parts of a record are bounded apart from it, so that they can never push out a pin.
  const toolLists = new LRUCache<string, readonly string[]>({
    maxSize: 16 * MIB,
    sizeCalculation: (names) => names.reduce((sum, name) => sum + name.length + 32, 128),
  });
  const saved = new LRUCache<string, SavedChild>({
    maxSize: 64 * MIB,
    sizeCalculation: (child) => bytesOfLayer(child.prefix) + bytesOfLayer(child.session),
  });

  const builds = new LRUCache<string, BuildRecord>({ max: 1000 });

  /** Many sessions were last built from the same things, and one record of that serves them all. */
  function deduplicated(build: BuildRecord): BuildRecord {
    const id = build.prefixHash + build.sessionHash;
    const known = builds.get(id);
    if (known && sameRecord(known, build)) return known;
    builds.set(id, build);
    return build;
  }

  const createPool = (): LRUCache<string, Entry<V>> =>
    new LRUCache({
      max: maxPins,
      maxSize: Math.max(maxPins * BYTES_PER_PIN, MIB),
      sizeCalculation: (entry, key) =>
        entry.changes.reduce(
          (sum, change) => sum + 120 + (change.model?.length ?? 0),
          400 + key.length + (entry.pin?.agent?.length ?? 0),
        ),
      ttl: Math.ceil(pinTtlSeconds * 1000),
      updateAgeOnGet: true,
      dispose(entry, key, reason) {
        if (reason === "evict") evictions++;
        if (entry.hasSaved) saved.delete(key);
      },
    });
  const chats = createPool();
  const background = createPool();
  const poolOf = (key: KeyFacts): LRUCache<string, Entry<V>> => (key.background ? background : chats);

  function rowOf(key: string, entry: Entry<V>): Row<V> {
    const { pin, shared, last, limits, changes, hasSaved, version, lastUsedAt } = entry;
    const tools = limits && toolLists.get(limits.toolsId);
    return {
      version,
      record: { pin, shared, last, limits, changes, tools, saved: hasSaved ? saved.get(key) : undefined },
      lastUsedAt,
    };
  }

  return {
    peek(key) {
      const entry = poolOf(key).peek(key.key);
      return entry && rowOf(key.key, entry);
    },

    use(key, now) {
      const entry = poolOf(key).get(key.key);
      if (entry) entry.lastUsedAt = now;
      return entry && rowOf(key.key, entry);
    },

    set(key, { version, record: { pin, shared, last, limits, changes, tools, saved: child }, lastUsedAt }) {
      const id = detach(key.key);
      poolOf(key).set(id, {
        pin,
        shared,
        last: last && deduplicated(last),
        limits,
        changes,
        version,
        lastUsedAt,
        hasSaved: child !== undefined,
      });
      if (limits && tools && !toolLists.has(limits.toolsId)) toolLists.set(limits.toolsId, tools);
      if (child) saved.set(id, child);
    },

    delete: (key) => void poolOf(key).delete(key.key),

    forEach(visit) {
      for (const pool of [background, chats]) pool.rforEach(visit);
    },

    usage() {
      for (const pool of [chats, background]) pool.purgeStale();
      return { pins: chats.size + background.size, evictions };
    },
  };
}

/** A released key keeps a version for a while, so that a call which read it before cannot write it back. */
export function createReleases<V extends number | object>(ttlMs: number): LRUCache<string, V> {
  return new LRUCache({ maxSize: 4 * MIB, sizeCalculation: (_, key) => 2 * key.length + 96, ttl: ttlMs });
}
