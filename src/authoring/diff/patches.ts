import { type StructuredPatchHunk, structuredPatch } from "diff";
import type { Layer } from "../../engine/layer.ts";
import type { Pair } from "./edits.ts";

/** A change to one section's text or, with a null `section`, to how the sections are laid out. */
export interface Edit {
  section: string | null;
  texts: Pair<string>;
}

/** Finding the shortest diff is quadratic in its length. A longer one is shown as a rewrite. */
const MOST_EDITED_LINES = 2000;

/** What sets two different prefixes apart. */
export function editsBetween(layers: Pair<Pick<Layer, "text" | "parts">>): Edit[] {
  const [before, after] = [sectionsOf(layers[0]), sectionsOf(layers[1])];
  const edits: Edit[] = [...new Set([...after.keys(), ...before.keys()])]
    .map((section) => ({ section, texts: [before.get(section) ?? "", after.get(section) ?? ""] as const }))
    .filter(({ texts }) => texts[0] !== texts[1]);

  const orderIn = (side: Map<string, string>): string =>
    [...side.keys()].filter((id) => before.has(id) && after.has(id)).join("\n");
  if (orderIn(before) !== orderIn(after)) edits.push({ section: null, texts: [orderIn(before), orderIn(after)] });
  return edits.length > 0 ? edits : [{ section: null, texts: [layers[0].text, layers[1].text] }];
}

function sectionsOf({ text, parts }: Pick<Layer, "text" | "parts">): Map<string, string> {
  return new Map(parts.flatMap(({ id, start, end }) => (end > start ? [[id, text.slice(start, end)]] : [])));
}

/** The hunks of a unified diff. */
export function patchOf(texts: Pair<string>): string {
  const [before = "", after = ""] = texts.map((text) => text && `${text}\n`);
  const options = { context: 2, maxEditLength: MOST_EDITED_LINES };
  const hunks = structuredPatch("", "", before, after, "", "", options)?.hunks ?? [rewrite(texts)];
  const range = (start: number, count: number): string => `${count === 0 ? start - 1 : start},${count}`;
  return hunks
    .flatMap((it) => [`@@ -${range(it.oldStart, it.oldLines)} +${range(it.newStart, it.newLines)} @@`, ...it.lines])
    .join("\n");
}

function rewrite(texts: Pair<string>): StructuredPatchHunk {
  const [removed = [], added = []] = texts.map((text) => (text ? text.split("\n") : []));
  const lines = [...removed.map((line) => `-${line}`), ...added.map((line) => `+${line}`)];
  return { oldStart: 1, oldLines: removed.length, newStart: 1, newLines: added.length, lines };
}
