import { MODES, type Mode } from "../../contract/codes.ts";
import { quote } from "../../contract/error.ts";
import { forEachMode } from "../modes.ts";
import { trimLines } from "../text.ts";
import type { Work } from "../work.ts";
import { splitBlocks } from "./markdown.ts";

export interface GatedText {
  byMode: Record<Mode, string>;
  /** The parts that even a minimal run must know. */
  boundaries: string;
  /** Gate lines that stand under no heading, and so gate nothing. */
  misplaced: string[];
  /** The first gate line that names no mode that exists. */
  fault: { line: string; message: string } | undefined;
}

/** One part of a file: a heading and all below it, down to the next heading of its level. */
interface Part {
  level: number;
  modes: readonly string[] | undefined;
  boundary: boolean;
}

const GATE_LINE = /^[ \t]*<!--[ \t]*modes?:([^\n>]*)-->(?:\n|$)/gim;
const BOUNDARY_TITLE = new RegExp(
  [
    String.raw`(?<!(?:type|thread|null|memory)[ -])\bsafety\b`,
    String.raw`\b(?:security|boundar(?:y|ies)|guardrails?|red[ -]?lines?|external (?:actions?|vs|versus))\b`,
    "安全|[边邊]界|[红紅][线線]|外部(?:操作|行[动動为為]| ?vs)|セキュリティ|境界|안전|보안",
    "sicherheit|sécurité|seguridad|segurança|безопасност",
  ].join("|"),
  "i",
);
const WHOLE_FILE: Part = { level: 0, modes: undefined, boundary: false };

/** Applies `<!-- modes: … -->` lines. The innermost gate decides. */
export function* applyHeadingGates(text: string): Work<GatedText> {
  const result: GatedText = { byMode: forEachMode(() => ""), boundaries: "", misplaced: [], fault: undefined };
  const blocks = yield* splitBlocks(text);
  const open: Part[] = [];
  let gated = false;

  for (const [index, block] of blocks.entries()) {
    if (block.kind === "heading") {
      while ((open.at(-1)?.level ?? 0) >= block.level) open.pop();
      const outer = open.at(-1) ?? WHOLE_FILE;
      const next = blocks[index + 1];
      const gate = next?.kind === "prose" ? takeGate(next, result) : undefined;
      const modes = gate ?? outer.modes;
      const boundary = modes ? modes.includes("minimal") : outer.boundary || BOUNDARY_TITLE.test(block.title);
      open.push({ level: block.level, modes, boundary });
      gated ||= gate !== undefined;
    } else if (block.kind === "prose" && block.text.includes("<!--")) {
      block.text = block.text.replace(GATE_LINE, (line) => {
        result.misplaced.push(line.trim());
        return "";
      });
    }
    const part = open.at(-1) ?? WHOLE_FILE;
    for (const mode of MODES) if (part.modes?.includes(mode) ?? true) result.byMode[mode] += block.text;
    if (part.boundary) result.boundaries += block.text;
    if (index % 1000 === 999) yield;
  }
  const untouched = !gated && result.misplaced.length === 0;
  result.byMode = forEachMode((mode) => (untouched ? text : trimLines(result.byMode[mode])));
  result.boundaries = trimLines(result.boundaries);
  return result;
}

/** Removes the gate line that opens a block, and returns its modes. */
function takeGate(block: { text: string }, result: GatedText): string[] | undefined {
  const start = block.text.search(/[^\n]/);
  const [match] = block.text.matchAll(GATE_LINE);
  if (!match || match.index !== start) return undefined;
  const rest = block.text.slice(start + match[0].length);
  block.text = start > 0 && !rest.startsWith("\n") ? `\n${rest}` : rest;

  const modes = (match[1] ?? "").toLowerCase().match(/[^\s,[\]"']+/g) ?? [""];
  const unknown = modes.find((name) => !(MODES as readonly string[]).includes(name));
  if (unknown !== undefined) {
    result.fault ??= { line: match[0].trim(), message: `modes: ${quote(unknown)} is not one of ${MODES.join(", ")}` };
  }
  return [...new Set(modes)];
}
