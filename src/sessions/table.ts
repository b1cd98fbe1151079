/** Records in this process's memory, bounded for each tenant in count, bytes and age. */
import { LRUCache } from "lru-cache";
import { type BuildRecord, sameRecord } from "../engine/history.ts";
import { bytesOfLayer } from "../engine/layer.ts";
import type { KeyFacts } from "../engine/session-key.ts";
import { splitName } from "../engine/stored-name.ts";
import { detach } from "../engine/text.ts";
import { mostPinsOf, perTenant, roomOf } from "./per-tenant.ts";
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
  /** Of one tenant or of all: background keys and then chats, each from the least recently used. */
  forEach(visit: (entry: Entry<V>, key: string) => void, tenant?: string): void;
  usage(): Usage;
}

const MIB = 2 ** 20;
const BYTES_PER_PIN = 2048;

/** One tenant's records. Their bulky parts are bounded apart, so that those can never push out a pin. */
interface Room<V> {
  mostPins: number;
  chats: LRUCache<string, Entry<V>>;
  background: LRUCache<string, Entry<V>>;
  toolLists: LRUCache<string, readonly string[]>;
  saved: LRUCache<string, SavedChild>;
}

export function createTable<V>(limits: StoreLimits): Table<V> {
  const ttl = Math.ceil(limits.pinTtlSeconds * 1000);
  let evictions = 0;
  const rooms = perTenant(ttl, (tenant) => createRoom<V>(tenant, mostPinsOf(tenant, limits), ttl, () => evictions++));
  const builds = new LRUCache<string, BuildRecord>({ max: 1000 });

  /** Many sessions were last built from the same things, and one record of that serves them all. */
  function deduplicated(build: BuildRecord): BuildRecord {
    const id = build.prefixHash + build.sessionHash;
    const known = builds.get(id);
    if (known && sameRecord(known, build)) return known;
    builds.set(id, build);
    return build;
  }

  return {
    peek(key) {
      const room = rooms.peek(key.tenant);
      const entry = room && poolOf(room, key).peek(key.key);
      return entry && rowOf(room, key.key, entry);
    },

    use(key, now) {
      const room = rooms.use(key.tenant);
      const entry = poolOf(room, key).get(key.key);
      if (entry) entry.lastUsedAt = now;
      return entry && rowOf(room, key.key, entry);
    },

    set(key, { version, record: { pin, shared, last, limits, changes, tools, saved: child }, lastUsedAt }) {
      const room = rooms.use(key.tenant);
      const pool = poolOf(room, key);
      const id = detach(key.key);
      pool.set(id, {
        pin,
        shared,
        last: last && deduplicated(last),
        limits,
        changes,
        version,
        lastUsedAt,
        hasSaved: child !== undefined,
      });
      // The cache's own `max` would take the memory for that many at once, in every tenant.
      if (pool.size > room.mostPins) pool.pop();
      if (limits && tools && !room.toolLists.has(limits.toolsId)) room.toolLists.set(limits.toolsId, tools);
      if (child) room.saved.set(id, child);
    },

    delete(key) {
      const room = rooms.peek(key.tenant);
      if (room) poolOf(room, key).delete(key.key);
    },

    forEach(visit, tenant) {
      for (const room of tenant === undefined ? rooms.values() : [rooms.peek(tenant)]) {
        room?.background.rforEach(visit);
        room?.chats.rforEach(visit);
      }
    },

    usage() {
      const pools = rooms.values().flatMap(({ chats, background }) => [chats, background]);
      for (const pool of pools) pool.purgeStale();
      return { pins: pools.reduce((sum, { size }) => sum + size, 0), evictions };
    },
  };
}

function createRoom<V>(tenant: string, mostPins: number, ttl: number, onEvict: () => void): Room<V> {
  const toolLists = new LRUCache<string, readonly string[]>({
    maxSize: roomOf(tenant, 16 * MIB),
    sizeCalculation: (names) => names.reduce((sum, name) => sum + name.length + 32, 128),
  });
  const saved = new LRUCache<string, SavedChild>({
    maxSize: roomOf(tenant, 64 * MIB),
    sizeCalculation: (child) => bytesOfLayer(child.prefix) + bytesOfLayer(child.session),
  });
  const createPool = (): LRUCache<string, Entry<V>> =>
    new LRUCache({
      maxSize: Math.max(mostPins * BYTES_PER_PIN, MIB),
      sizeCalculation: (entry, key) =>
        entry.changes.reduce(
          (sum, change) => sum + 120 + (change.model?.length ?? 0),
          400 + key.length + (entry.pin?.agent?.length ?? 0),
        ),
      ttl,
      updateAgeOnGet: true,
      dispose(entry, key, reason) {
        if (reason === "evict") onEvict();
        if (entry.hasSaved) saved.delete(key);
      },
    });
  return { mostPins, chats: createPool(), background: createPool(), toolLists, saved };
}

function poolOf<V>({ chats, background }: Room<V>, key: KeyFacts): LRUCache<string, Entry<V>> {
  return key.background ? background : chats;
}

function rowOf<V>({ toolLists, saved }: Room<V>, key: string, entry: Entry<V>): Row<V> {
  const { pin, shared, last, limits, changes, hasSaved, version, lastUsedAt } = entry;
  const tools = limits && toolLists.get(limits.toolsId);
  return {
    version,
    record: { pin, shared, last, limits, changes, tools, saved: hasSaved ? saved.get(key) : undefined },
    lastUsedAt,
  };
}

/** By a session's stored name. */
export interface Releases<V> {
  get(key: string): V | undefined;
  set(key: string, version: V): void;
  delete(key: string): void;
  keys(): string[];
}

/** A released key keeps a version for a while, so that a call which read it before cannot write it back. */
export function createReleases<V extends number | object>(ttl: number): Releases<V> {
  const sizeCalculation = (_: V, key: string): number => 2 * key.length + 96;
  const lists = perTenant(ttl, (tenant) => new LRUCache({ maxSize: roomOf(tenant, 4 * MIB), sizeCalculation, ttl }));
  return {
    get: (key) => lists.peek(splitName(key).tenant)?.get(key),
    set: (key, version) => void lists.use(splitName(key).tenant).set(key, version),
    delete: (key) => void lists.peek(splitName(key).tenant)?.delete(key),
    keys: () => lists.values().flatMap((list) => [...list.keys()]),
  };
}
