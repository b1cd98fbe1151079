/** The most recently used texts, up to a total length. The client has no dependency, so this is not `lru-cache`. */
export interface Recent {
  get(key: string): string | undefined;
  set(key: string, text: string): void;
  delete(key: string): void;
}

/** Roughly what the map itself spends on an entry, so that many short texts are bounded too. */
const ENTRY_COST = 100;

export function createRecent(mostCharacters: number): Recent {
  const texts = new Map<string, string>();
  const sizeOf = (key: string, text: string): number => key.length + text.length + ENTRY_COST;
  let size = 0;

  function remove(key: string): void {
    const text = texts.get(key);
    if (text === undefined) return;
    texts.delete(key);
    size -= sizeOf(key, text);
  }

  function set(key: string, text: string): void {
    remove(key);
    if (sizeOf(key, text) > mostCharacters) return;
    texts.set(key, text);
    size += sizeOf(key, text);
    for (const oldest of texts.keys()) {
      if (size <= mostCharacters) break;
      remove(oldest);
    }
  }

  function get(key: string): string | undefined {
    const text = texts.get(key);
    if (text !== undefined) set(key, text);
    return text;
  }

  return { get, set, delete: remove };
}
