import { MODES, type Mode } from "../../contract/codes.ts";
import { quote } from "../../contract/error.ts";
import { forEachMode } from "../modes.ts";
import { lineAt, trimLines } from "../text.ts";
import type { Work } from "../work.ts";
import { namesBoundary } from "./boundary-titles.ts";
import type { GatheredFile } from "./gather.ts";
import { eachImport } from "./imports.ts";
import { type Block, splitBlocks, titleOf } from "./markdown.ts";

export interface GatedText {
  byMode: Record<Mode, string>;
  /** The parts that even a minimal run must know. */
  boundaries: string;
  /** The line of the first gate that stands under no heading, and so gates nothing. */
  misplaced: number | undefined;
  /** The first gate that names a mode that does not exist. */
  fault: { line: number; message: string } | undefined;
}

/** Which runs a part of a file goes to. */
interface Reach {
  /** Undefined where no gate applies. */
  modes: readonly Mode[] | undefined;
  boundary: boolean;
}

const GATE = String.raw`<!-{2,3}\s{0,20}modes?\s{0,20}[:=：]([^\n<>]{0,200}?)\s{0,20}-{2,3}>[ \t\xa0]*`;
const GATE_LINE = new RegExp(String.raw`(?<=^|\n)[ \t]*${GATE}\n?`, "gi");
const GATE_IN_HEADING = new RegExp(String.raw` ?${GATE}(?=\n|$)`, "gi");
const UNGATED: Reach = { modes: undefined, boundary: false };

/** Applies `<!-- modes: … -->` lines. An imported file goes wherever a part that imports it goes. */
export function* gateFiles(files: readonly GatheredFile[]): Work<(GatheredFile & GatedText)[]> {
  const byPath = new Map(files.map((file) => [file.path, file]));
  const reaches = new Map(files.filter((file) => !file.imported).map((file) => [file, UNGATED]));
  const texts = new Map<GatheredFile, GatedText>();
  // A reach only widens, and has few values, so each file comes round a few times at most.
  const due = new Set(reaches.keys());
  for (const file of due) {
    due.delete(file);
    const text = yield* gateFile(file, reaches.get(file) ?? UNGATED, (written, reach) => {
      const target = byPath.get(file.imports.get(written) ?? "");
      const known = target && reaches.get(target);
      if (!target || (known && covers(known, reach))) return;
      reaches.set(target, known ? union(known, reach) : reach);
      due.add(target);
    });
    texts.set(file, text);
    yield;
  }
  return files.flatMap((file) => {
    const text = texts.get(file);
    return text && !file.pointer ? { ...file, ...text } : [];
  });
}

function covers(a: Reach, b: Reach): boolean {
  return (a.boundary || !b.boundary) && (!a.modes || (b.modes?.every((mode) => a.modes?.includes(mode)) ?? false));
}

function union(a: Reach, b: Reach): Reach {
  return { modes: a.modes && b.modes && [...new Set([...a.modes, ...b.modes])], boundary: a.boundary || b.boundary };
}

/** A gate holds from its heading down to the next heading of that level. The innermost decides. */
function* gateFile(
  { content, firstLine, imports }: GatheredFile,
  whole: Reach,
  onImport: (written: string, reach: Reach) => void,
): Work<GatedText> {
  const result: GatedText = { byMode: forEachMode(() => ""), boundaries: "", misplaced: undefined, fault: undefined };
  const lineOf = (offset: number): number => firstLine - 1 + lineAt(content, offset);
  const blocks = yield* splitBlocks(content);
  const title = titleOf(blocks);
  const open: (Reach & { level: number })[] = [];
  let untouched = whole.modes === undefined;
  let gate: Gate | undefined;
  let offset = 0;

  for (const [index, block] of blocks.entries()) {
    let { text } = block;
    const ownGate = gate;
    gate = undefined;
    if (block.kind === "heading") {
      while ((open.at(-1)?.level ?? 0) >= block.level) open.pop();
      const outer = open.at(-1) ?? whole;
      gate = gateOpening(blocks[index + 1]);
      if (gate?.fault) result.fault ??= { line: lineOf(offset + text.length + gate.start), message: gate.fault };
      const modes = gate?.modes ?? outer.modes;
      const boundary = modes
        ? modes.includes("minimal")
        : outer.boundary || namesBoundary(block.title, block === title);
      open.push({ level: block.level, modes, boundary });
    }
    if (block.kind !== "code" && text.includes("<!--")) {
      text = text.replace(block.kind === "heading" ? GATE_IN_HEADING : GATE_LINE, (_line, _modes, start: number) => {
        if (start !== ownGate?.start) result.misplaced ??= lineOf(offset + start);
        untouched = false;
        return "";
      });
      // A gate with a blank line on each side leaves one, not two.
      if (ownGate && text.startsWith("\n\n")) text = text.slice(1);
    }
    const reach = open.at(-1) ?? whole;
    for (const mode of reach.modes ?? MODES) result.byMode[mode] += text;
    if (reach.boundary) result.boundaries += text;
    if (imports.size > 0) yield* eachImport(block, (written) => onImport(written, reach));
    offset += block.text.length;
    if (index % 500 === 499) yield;
  }
  result.byMode = forEachMode((mode) => (untouched ? content : trimLines(result.byMode[mode])));
  result.boundaries = trimLines(result.boundaries);
  return result;
}

interface Gate {
  start: number;
  modes: Mode[];
  fault: string | undefined;
}

/** The gate that is the first line of a block, blank lines aside. */
function gateOpening(block: Block | undefined): Gate | undefined {
  if (block?.kind !== "prose" || !block.text.includes("<!--")) return undefined;
  const [match] = block.text.matchAll(GATE_LINE);
  if (!match || match.index !== block.text.search(/[^\n]/)) return undefined;
  const names: string[] = (match[1] ?? "").toLowerCase().match(/[^\s,，、[\]"']+/g) ?? [""];
  const unknown = names.find((name) => !(MODES as readonly string[]).includes(name));
  return {
    start: match.index,
    modes: MODES.filter((mode) => names.includes(mode)),
    fault: unknown === undefined ? undefined : `modes: ${quote(unknown)} is not one of ${MODES.join(", ")}`,
  };
}
