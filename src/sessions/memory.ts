import { LRUCache } from "lru-cache";
import { bytesOfLayer } from "../engine/layer.ts";
import type { KeyFacts } from "../engine/session-key.ts";
import type { ListedSession, SavedChild, SessionRecord, SessionStore, Slot, StoreLimits } from "./store.ts";

interface Entry extends Pick<SessionRecord, "pin" | "last" | "changes"> {
  version: number;
  lastUsedAt: number;
  hasSaved: boolean;
}

const MIB = 2 ** 20;
const BYTES_PER_PIN = 2048;
const PAGE = 100;

export function createMemoryStore({ maxPins, pinTtlSeconds }: StoreLimits): SessionStore {
  let version = 0;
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
  /** A released key keeps a version for a while, so that a call which read it before cannot write it back. */
  const released = new LRUCache<string, number>({
    maxSize: 4 * MIB,
    sizeCalculation: (_, key) => 2 * key.length + 96,
    ttl: 300_000,
  });

  const createPool = (): LRUCache<string, Entry> =>
    new LRUCache({
      max: maxPins,
      maxSize: Math.max(maxPins * BYTES_PER_PIN, MIB),
      sizeCalculation: (entry, key) =>
        entry.changes.reduce(
          (sum, change) => sum + 120 + (change.model?.length ?? 0),
          400 + key.length + (entry.pin.agent?.length ?? 0),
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
  const poolOf = (key: KeyFacts): LRUCache<string, Entry> => (key.background ? background : chats);

  function recordOf(key: string, { pin, last, changes, hasSaved }: Entry): SessionRecord {
    return {
      pin,
      last,
      changes,
      tools: last && toolLists.get(last.tools),
      saved: hasSaved ? saved.get(key) : undefined,
    };
  }

  function slotOf(key: string, entry: Entry | undefined): Slot {
    if (!entry) return { version: released.get(key) ?? 0, record: undefined, lastUsedAt: 0 };
    return { version: entry.version, record: recordOf(key, entry), lastUsedAt: entry.lastUsedAt };
  }

  return {
    peek: async (key) => slotOf(key.key, poolOf(key).peek(key.key)),

    async use(key, now) {
      const entry = poolOf(key).get(key.key);
      if (entry) entry.lastUsedAt = now;
      return slotOf(key.key, entry);
    },

    async compareAndSet(key, seen, { pin, last, changes, tools, saved: child }, now) {
      if (slotOf(key.key, poolOf(key).peek(key.key)).version !== seen.version) return false;
      poolOf(key).set(key.key, {
        pin,
        last,
        changes,
        version: ++version,
        lastUsedAt: now,
        hasSaved: child !== undefined,
      });
      if (last && tools && !toolLists.has(last.tools)) toolLists.set(last.tools, tools);
      if (child) saved.set(key.key, child);
      return true;
    },

    async delete(key) {
      poolOf(key).delete(key.key);
      released.set(key.key, ++version);
    },

    /** In order of key, since the order of use shifts between one page and the next. */
    async list(matches, cursor) {
      const after = cursor === undefined ? "" : Buffer.from(cursor, "base64url").toString();
      const page: ListedSession[] = [];
      let more = false;
      let bound: string | undefined;
      const trim = (): void => {
        page.sort((a, b) => (a.key < b.key ? -1 : 1));
        more ||= page.splice(PAGE).length > 0;
        bound = more ? page.at(-1)?.key : undefined;
      };
      for (const pool of [chats, background]) {
        pool.rforEach((entry, key) => {
          if (key <= after || (bound !== undefined && key > bound)) return;
          const record = { ...entry, tools: undefined, saved: undefined };
          if (matches(record) && page.push({ key, record, lastUsedAt: entry.lastUsedAt }) > 4 * PAGE) trim();
        });
      }
      trim();
      return { sessions: page, cursor: bound === undefined ? null : Buffer.from(bound).toString("base64url") };
    },

    usage() {
      for (const pool of [chats, background]) pool.purgeStale();
      return { pins: chats.size + background.size, evictions };
    },

    close: async () => {},
  };
}
