/** Decides which parts of an agent's files each mode gets. */
import { MODES, type Mode } from "../../contract/codes.ts";
import type { Gates } from "../../contract/fields.ts";
import { classify } from "../classify/classify.ts";
import type { Cues } from "../classify/cues.ts";
import { forEachMode } from "../modes.ts";
import { trimLines } from "../text.ts";
import type { Work } from "../work.ts";
import { idOfKey, keysOf } from "./gate-keys.ts";
import type { GatheredFile } from "./gather.ts";
import { eachImport } from "./imports.ts";
import { visibleText } from "./markdown.ts";
import { type FilePart, type GateProblems, isTitle, partsAround, readParts } from "./parts.ts";
import type { Slot } from "./paths.ts";

export interface GatedText {
  byMode: Record<Mode, string>;
  /** What even a minimal run must know. */
  boundaries: string;
  /** The parts that are gated into minimal and out of task. */
  minimalOnly: string;
}

export interface GatedFile extends GatheredFile, GatedText, GateProblems {
  parts: FilePart[];
  reach: Reach;
}

/** Which runs a file or a part of it goes to. */
interface Reach {
  /** Undefined where no gate applies. */
  modes: readonly Mode[] | undefined;
  boundary: boolean;
}

export const GATED_SLOTS: readonly Slot[] = ["persona", "instructions", "team"];
const UNGATED: Reach = { modes: undefined, boundary: false };
const PARTS_PER_PAUSE = 20;

/** `unmatched` has the keys of `gates` that name no part. An imported file goes wherever a part that imports it goes. */
export function* gateFiles(
  files: readonly GatheredFile[],
  gates: Gates,
  cues: Cues,
): Work<{ gated: GatedFile[]; unmatched: string[] }> {
  const gatesById = new Map(Object.entries(gates).map(([key, modes]) => [idOfKey(key), modes]));
  const matched = new Set<string>();
  const gateOf = (path: string, part: FilePart): Mode[] | undefined => {
    const ids = gatesById.size === 0 ? [] : keysOf(path, part.headings).map(idOfKey);
    const named = ids.filter((id) => gatesById.has(id));
    for (const id of named) matched.add(id);
    return gatesById.get(named.at(-1) ?? "");
  };

  const byPath = new Map<string, GatheredFile & GateProblems & { parts: FilePart[] }>();
  for (const file of files.filter(({ slot }) => GATED_SLOTS.includes(slot))) {
    const { parts, ...problems } = yield* readParts(file);
    for (const [index, part] of parts.entries()) {
      const fromSettings = gateOf(file.path, part);
      part.gate ??= fromSettings ?? part.outer?.gate;
      if (!part.gate && file.slot !== "team") part.verdict = yield* classify(part, cues);
      if (index % PARTS_PER_PAUSE === 0) yield;
    }
    byPath.set(file.path, { ...file, ...problems, parts });
  }

  const reaches = new Map(files.filter((file) => !file.imported).map(({ path }) => [path, UNGATED]));
  // A reach only widens, and has few values, so each file comes round a few times at most.
  const due = new Set(reaches.keys());
  for (const path of due) {
    due.delete(path);
    const file = byPath.get(path);
    if (!file || file.imports.size === 0) continue;
    for (const [index, part] of file.parts.entries()) {
      const reach = reachOf(part, reaches.get(path) ?? UNGATED);
      for (const block of part.blocks)
        yield* eachImport(block, (written) => {
          const target = file.imports.get(written);
          const known = reaches.get(target ?? "");
          if (!target || (known && covers(known, reach))) return;
          reaches.set(target, known ? union(known, reach) : reach);
          due.add(target);
        });
      if (index % PARTS_PER_PAUSE === 0) yield;
    }
  }

  const gated: GatedFile[] = [];
  for (const file of byPath.values()) {
    const reach = reaches.get(file.path);
    if (reach && !file.pointer) gated.push({ ...file, reach, ...(yield* textsOf(file.parts, reach, file.content)) });
  }
  return { gated, unmatched: Object.keys(gates).filter((key) => !matched.has(idOfKey(key))) };
}

function covers(a: Reach, b: Reach): boolean {
  return (a.boundary || !b.boundary) && (!a.modes || (b.modes?.every((mode) => a.modes?.includes(mode)) ?? false));
}

function union(a: Reach, b: Reach): Reach {
  return { modes: a.modes && b.modes && [...new Set([...a.modes, ...b.modes])], boundary: a.boundary || b.boundary };
}

/** A verdict can add a part to minimal. Only a gate takes one from any mode. */
function reachOf({ gate, verdict }: FilePart, ofFile: Reach): Reach {
  const modes = gate ?? ofFile.modes;
  if (modes) return { modes, boundary: modes.includes("minimal") };
  return { modes, boundary: ofFile.boundary || (verdict?.modes.includes("minimal") ?? false) };
}

/** One selection of a file's parts, such as those of a mode. */
interface Selection {
  text: string;
  /** The parts whose headings it has. */
  headed: Set<FilePart>;
}

function newSelection(): Selection {
  return { text: "", headed: new Set() };
}

/** Adds a part's text below the headings that it stands under. Without those it would read as part of what is above it. */
function select(selection: Selection, part: FilePart, text: string): void {
  const above = partsAround(part).filter((it) => it.heading && !isTitle(it) && !selection.headed.has(it));
  for (const it of [part, ...above]) selection.headed.add(it);
  selection.text += above.reduce((below, { heading }) => `${heading.trimEnd()}\n\n${below}`, text);
}

function* textsOf(parts: readonly FilePart[], ofFile: Reach, content: string): Work<GatedText> {
  const byMode = forEachMode(newSelection);
  const [boundaries, minimalOnly] = [newSelection(), newSelection()];
  for (const [index, part] of parts.entries()) {
    const text = visibleText(part.blocks);
    const { modes, boundary } = reachOf(part, ofFile);
    for (const mode of modes ?? MODES) select(byMode[mode], part, text);
    if (boundary) select(boundaries, part, text);
    else if (!modes && part.verdict?.forMinimal) {
      const heading = isTitle(part) ? "" : part.heading && `${part.heading.trimEnd()}\n\n`;
      select(boundaries, part, `${heading}${part.verdict.forMinimal}\n\n`);
    }
    if (boundary && modes && !modes.includes("task")) select(minimalOnly, part, text);
    if (index % PARTS_PER_PAUSE === 0) yield;
  }
  const textOf = ({ text }: Selection): string => {
    const trimmed = trimLines(text);
    // A mode that gets the whole file shares its string, and holds no copy.
    return trimmed === content ? content : trimmed;
  };
  return {
    byMode: forEachMode((mode) => textOf(byMode[mode])),
    boundaries: textOf(boundaries),
    minimalOnly: textOf(minimalOnly),
  };
}
