import { LRUCache } from "lru-cache";
import { digest, serialize } from "../engine/digest.ts";
import { detach } from "../engine/text.ts";

const SHORT_KEY = 200;
const LONG_TEXT = 1024;

/** Gives a function that turns a part of a request into a memo key. A short value is its own key, which spares a hash. */
export function createKeyMaker(): (value: object) => string {
  // Callers send the same files with every call, and to compare one is cheaper than to hash it.
  const recent = new LRUCache<string, { text: string; id: string }>({
    maxSize: 8 * 2 ** 20,
    sizeCalculation: ({ text }) => 2 * text.length + 200,
  });

  function idOf(text: string): string | undefined {
    if (text.length < LONG_TEXT) return undefined;
    const hint = `${text.length} ${text.charCodeAt(text.length >> 2)} ${text.charCodeAt(text.length >> 1)}`;
    let known = recent.get(hint);
    if (known?.text !== text) {
      known = { text: detach(text), id: `#${digest(text)}` };
      recent.set(hint, known);
    }
    return known.id;
  }

  return (value) => {
    const text = serialize(value, idOf);
    return text.length < SHORT_KEY ? text : digest(text);
  };
}
