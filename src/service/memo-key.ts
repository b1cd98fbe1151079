import { LRUCache } from "lru-cache";
import { digest, spell } from "../engine/digest.ts";
import { detach } from "../engine/text.ts";

const SHORT_KEY = 200;
const LONG_TEXT = 1024;

/** Callers send the same files with every call, and to compare one is cheaper than to hash it. */
const lately = new LRUCache<string, { text: string; id: string }>({
  maxSize: 8 * 2 ** 20,
  sizeCalculation: ({ text }) => 2 * text.length + 200,
});

function idOf(text: string): string | undefined {
  if (text.length < LONG_TEXT) return undefined;
  const hint = `${text.length} ${text.charCodeAt(text.length >> 2)} ${text.charCodeAt(text.length >> 1)}`;
  let known = lately.get(hint);
  if (known?.text !== text) {
    known = { text: detach(text), id: `#${digest(text)}` };
    lately.set(hint, known);
  }
  return known.id;
}

/** Stands for part of a request in a memo of this process. A short value is its own key, which is cheaper than a hash. */
export function memoKey(value: object): string {
  const text = spell(value, idOf);
  return text.length < SHORT_KEY ? text : digest(text);
}
