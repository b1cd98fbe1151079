/** Cuts one long prompt, at its headings and XML tags, into pieces that are the same lines when joined again. */
import type { Cues } from "../../engine/classify/cues.ts";
import { isIntroduction } from "../../engine/classify/identity.ts";
import { splitFrontMatter } from "../../engine/files/markdown.ts";
import { lineAt, trimLines } from "../../engine/text.ts";
import { type Heading, type Outline, outlineOf, type Tag } from "./outline.ts";

export interface Piece {
  /**
   * The `opening` says who the agent is. A `part` runs from a heading or a tag to the next, and a `preamble` stands
   * under none. A `tag` is the line that opens or closes a tag around other pieces.
   */
  kind: "front-matter" | "opening" | "preamble" | "part" | "tag";
  /** The headings and tags that it stands under, outermost first. */
  under: (Heading | Tag)[];
  text: string;
  /** Where it starts in the original. */
  line: number;
  /** The blank lines above it. */
  gap: number;
}

/** Where a piece starts, counted from 0. */
type Cut = Pick<Piece, "kind" | "under" | "line">;

const SENTENCE_END = /[.!?。！？][*_"'”’)）]*$/;
const STARTS_BLOCK = /^\s*(?:$|[-*+>|<#`~]|\d+[.)] )/;

/** Takes text with normalised line ends. `introduction` is its first sentence that says who the agent is. */
export function splitPrompt(text: string, cues: Cues): { pieces: Piece[]; introduction: string | undefined } {
  const lines = text.split("\n");
  const { body } = splitFrontMatter(text);
  const bodyLine = body ? lineAt(text, text.length - body.length) - 1 : lines.length;
  const outline = outlineOf("\n".repeat(bodyLine) + body);
  const cuts: Cut[] = [
    { kind: "front-matter", under: [], line: 0 },
    { kind: "preamble", under: [], line: bodyLine },
    ...cutsOf(outline, lines),
  ];

  const found = outline.prose.find(({ text }) => isIntroduction(text, cues));
  if (!found) return { pieces: place(cuts, lines), introduction: undefined };
  const end = sentenceEnd(lines, found.line);
  const at = cuts.findLastIndex(({ line }) => line <= found.line);
  const cut = cuts[at];
  // It is the opening if nothing but one heading stands above it.
  if (cut && at <= 2 && found === outline.prose[0] && !cut.under.some(isTag))
    cuts.splice(at, 1, { ...cut, kind: "opening" }, { ...cut, line: Math.min(end, cuts[at + 1]?.line ?? end) });
  const sentence = lines.slice(found.line, end).join("\n");
  return { pieces: place(cuts, lines), introduction: sentence.replace(/<\/?[^<>]{1,500}>/g, "").trim() };
}

export function isTag(mark: Heading | Tag): mark is Tag {
  return "lastLine" in mark;
}

/** The line after `start` or, where that one is wrapped in mid-sentence, after the one that ends the sentence. */
function sentenceEnd(lines: readonly string[], start: number): number {
  let end = start + 1;
  while (!SENTENCE_END.test(lines[end - 1]?.slice(-20) ?? "") && !STARTS_BLOCK.test(lines[end] ?? "")) end++;
  return end;
}

function cutsOf({ headings, tags }: Outline, lines: readonly string[]): Cut[] {
  // A tag that comes again and again, such as <example> or <rule>, is an item in a part.
  const alike = Map.groupBy(tags, ({ name, label }) => `${name} ${label}`);
  const marks = [...headings, ...[...alike.values()].flatMap((same) => (same.length === 1 ? same : []))];
  marks.sort((a, b) => a.line - b.line);

  const cuts: Cut[] = [];
  const under: Piece["under"] = [];
  const holders = new Set<Tag>();
  const cut = (kind: Piece["kind"], line: number): void => void cuts.push({ kind, under: [...under], line });
  function closeTagsAbove(line: number): void {
    for (let tag = under.findLast(isTag); tag && tag.lastLine < line; tag = under.findLast(isTag)) {
      under.length = under.indexOf(tag) + 1;
      if (holders.has(tag)) cut("tag", tag.lastLine);
      under.pop();
      cut(under.length > 0 ? "part" : "preamble", tag.lastLine + 1);
    }
  }

  for (const [index, mark] of marks.entries()) {
    closeTagsAbove(mark.line);
    if (!isTag(mark)) {
      under.length = under.findLastIndex((outer) => isTag(outer) || outer.level < mark.level) + 1;
    } else if ((marks[index + 1]?.line ?? Number.POSITIVE_INFINITY) <= mark.lastLine) {
      // A tag around other pieces goes wherever any of them does, so it must share its lines with no text.
      if (![mark.line, mark.lastLine].every((line) => /^\s*<[^<>]*>$/.test(lines[line] ?? ""))) continue;
      holders.add(mark);
    }
    under.push(mark);
    const isHolder = isTag(mark) && holders.has(mark);
    if (isHolder) cut("tag", mark.line);
    cut("part", isHolder ? mark.line + 1 : mark.line);
  }
  closeTagsAbove(lines.length);
  return cuts;
}

/** Trims each piece as rendering will, and measures the blank lines that this takes away. */
function place(cuts: readonly Cut[], lines: readonly string[]): Piece[] {
  const pieces: Piece[] = [];
  let lastLine = 0;
  for (const [index, cut] of cuts.entries()) {
    const own = lines.slice(cut.line, cuts[index + 1]?.line);
    const text = trimLines(own.join("\n"));
    if (!text) continue;
    const line = cut.line + own.findIndex((it) => it.trim()) + 1;
    pieces.push({ ...cut, text, line, gap: pieces.length === 0 ? 1 : line - lastLine - 1 });
    lastLine = line + text.split("\n").length - 1;
  }
  return pieces;
}
