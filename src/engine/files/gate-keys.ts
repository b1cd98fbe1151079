/** The keys of `gates` in `agent.yaml`: `AGENTS.md`, `AGENTS.md#Group chats` or `AGENTS.md#Billing > Rules`. */
import { fold } from "../classify/cues.ts";
import { cleanPath } from "./paths.ts";

/** A heading's words, so that a key need not repeat its case, emoji or punctuation. */
function wordsOf(heading: string): string {
  const folded = fold(heading);
  return folded.match(/[\p{L}\p{N}][\p{L}\p{M}\p{N}]*/gu)?.join(" ") ?? folded;
}

/** Two keys for the same part have the same id. */
export function idOfKey(key: string): string {
  const mark = key.includes("#") ? key.indexOf("#") : key.length;
  const headings = key.slice(mark + 1).split(" > ");
  return `${cleanPath(key.slice(0, mark)).toLowerCase()}#${headings.map(wordsOf).join(" ")}`;
}

/** Each key that names a part: by its own heading first, and then with one more heading above it each time. */
export function keysOf(path: string, headings: readonly string[]): string[] {
  return headings.length === 0 ? [path] : headings.map((_, at) => `${path}#${headings.slice(-at - 1).join(" > ")}`);
}
