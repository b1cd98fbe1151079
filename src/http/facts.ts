/** The fields of a reply that are not its prompt. Calls that share a prefix mostly share these too. */
import type { Built } from "../service/compose.ts";
import type { Layer } from "../service/reply.ts";

const MOST_KEPT = 2048;

const lastOf = new WeakMap<Layer, { facts: Built["facts"]; json: string }>();

/** As JSON, without the closing brace. Comparing them with the last ones is cheaper than serialising. */
export function openFacts({ facts, layers }: Built): string {
  const last = lastOf.get(layers.prefix);
  if (last && sameData(last.facts, facts)) return last.json;
  const json = JSON.stringify(facts).slice(0, -1);
  if (json.length <= MOST_KEPT) lastOf.set(layers.prefix, { facts, json });
  return json;
}

function sameData(a: unknown, b: unknown): boolean {
  if (a === b) return true;
  if (typeof a !== "object" || typeof b !== "object" || a === null || b === null) return false;
  if (Array.isArray(a)) return Array.isArray(b) && sameItems(a, b);
  let fields = 0;
  for (const key in a) {
    if (!sameData((a as Record<string, unknown>)[key], (b as Record<string, unknown>)[key])) return false;
    fields++;
  }
  for (const _ in b) fields--;
  return fields === 0;
}

function sameItems(a: unknown[], b: unknown[]): boolean {
  return a.length === b.length && (a.length === 0 || a.every((item, at) => sameData(item, b[at])));
}
