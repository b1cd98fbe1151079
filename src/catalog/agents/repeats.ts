/** Many repositories keep the same instructions once for each tool, with another title or a few lines more. */
import type { Warning } from "../../contract/replies.ts";
import type { GatheredFile } from "../../engine/files/gather.ts";
import { visibleText } from "../../engine/files/markdown.ts";
import { type FilePart, partsAround, readParts } from "../../engine/files/parts.ts";
import { trimLines } from "../../engine/text.ts";
import { fileWarning } from "../../engine/warnings.ts";
import type { Work } from "../../engine/work.ts";
import { isRuleFile } from "./rule-files.ts";

/** Takes from each rule file the parts that another instruction file has already, with the same heading and text. */
export function* withoutRepeats(files: readonly GatheredFile[]): Work<{ files: GatheredFile[]; warnings: Warning[] }> {
  // Imports and gates belong to a part's place in its file, so a file that has any stays whole.
  const mayShrink = ({ path, imported, imports, source }: GatheredFile): boolean =>
    isRuleFile(path) && !imported && imports.size === 0 && !/<!--+\s*modes?\b/i.test(source);
  const instructions = files.some(mayShrink) ? files.filter(({ slot }) => slot === "instructions") : [];
  const said = new Set<string>();
  const shrunk = new Map<GatheredFile, GatheredFile>();
  const warnings: Warning[] = [];
  for (const file of instructions.toSorted((a, b) => Number(mayShrink(a)) - Number(mayShrink(b)))) {
    const parts = (yield* readParts(file)).parts;
    const withText = parts.filter((part) => bodyOf(part));
    const fresh = withText.filter((part) => !said.has(idOf(part)));
    for (const part of fresh) said.add(idOf(part));
    if (!mayShrink(file) || fresh.length === withText.length) continue;

    const [isFresh, isAboveFresh] = [new Set(fresh), new Set(fresh.flatMap(partsAround))];
    const textOf = (part: FilePart): string =>
      isFresh.has(part) ? visibleText(part.blocks) : isAboveFresh.has(part) && part.heading ? `${part.heading}\n` : "";
    const content = trimLines(parts.map(textOf).join(""));
    shrunk.set(file, { ...file, content, source: content });
    const outcome = content ? "only its other parts are loaded" : "is left out";
    warnings.push(fileWarning("file-duplicate", file.path, `repeats other instruction files, and ${outcome}`));
  }
  return { files: files.map((file) => shrunk.get(file) ?? file), warnings };
}

function bodyOf({ blocks }: FilePart): string {
  return visibleText(blocks.filter(({ kind }) => kind !== "heading")).trim();
}

/** The title is left out, since each tool's file has its own. */
function idOf(part: FilePart): string {
  return JSON.stringify([part.headings.slice(part.underTitle ? 1 : 0), bodyOf(part)]);
}
