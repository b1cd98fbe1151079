import type { KeyFacts } from "../engine/session-key.ts";
import { readCursor, writeCursor } from "./cursor.ts";
import {
  type ListedSession,
  PAGE,
  RELEASE_MS,
  type SessionRecord,
  type SessionStore,
  type Slot,
  type StoreLimits,
} from "./store.ts";
import { createReleases, createTable } from "./table.ts";

export function createMemoryStore(limits: StoreLimits): SessionStore {
  let version = 0;
  const table = createTable<number>(limits);
  const released = createReleases<number>(RELEASE_MS);
  const vacant = ({ key }: KeyFacts): Slot => ({ version: released.get(key) ?? 0, record: undefined, lastUsedAt: 0 });

  function write(key: KeyFacts, seen: Slot, record: SessionRecord | undefined, now: number): boolean {
    if ((table.peek(key) ?? vacant(key)).version !== seen.version) return false;
    version++;
    if (record) table.set(key, { version, record, lastUsedAt: now });
    else {
      table.delete(key);
      released.set(key.key, version);
    }
    return true;
  }

  return {
    peek: async (key) => table.peek(key) ?? vacant(key),
    peekParent: async (key) => table.peek(key) ?? vacant(key),
    use: async (key, now) => table.use(key, now) ?? vacant(key),
    compareAndSet: async (key, seen, record, now) => (write(key, seen, record, now) ? "stored" : "lost"),
    overrule: async (key, seen, record, now) => write(key, seen, record, now),

    /** In order of key, since the order of use shifts between one page and the next. */
    async list(matches, cursor, tenant) {
      const after = cursor === undefined ? "" : readCursor(cursor, /^after (.+)$/s);
      const page: ListedSession[] = [];
      let more = false;
      let bound: string | undefined;
      const trim = (): void => {
        page.sort((a, b) => (a.key < b.key ? -1 : 1));
        more = page.splice(PAGE).length > 0 || more;
        bound = more ? page.at(-1)?.key : undefined;
      };
      table.forEach((entry, key) => {
        if (!entry.pin || key <= after || (bound !== undefined && key > bound)) return;
        const record = { pin: entry.pin, changes: entry.changes };
        if (matches(record) && page.push({ key, record, lastUsedAt: entry.lastUsedAt }) > 4 * PAGE) trim();
      }, tenant);
      trim();
      return { sessions: page, cursor: bound === undefined ? null : writeCursor(`after ${bound}`) };
    },

    usage: table.usage,
    close: async () => {},
  };
}
