/** Cuts one long prompt into pieces that, joined again, are the same lines. */
import { type Block, splitBlocks, splitFrontMatter, titleOf } from "../../engine/files/markdown.ts";
import { trimLines } from "../../engine/text.ts";
import { finish } from "../../engine/work.ts";

export interface Piece {
  /** A `part` runs from a heading to the next. The `preamble` is what follows the opening under no heading of its own. */
  kind: "front-matter" | "opening" | "preamble" | "part";
  /** The headings that it stands under, outermost first. The title of the whole prompt is not among them. */
  headings: string[];
  text: string;
  /** Where it starts in the original. */
  line: number;
  /** The blank lines above it. */
  gap: number;
}

type Stretch = Pick<Piece, "kind" | "headings" | "text">;

const SENTENCE_END = /[.!?。！？][*_"'”’)）]*$/;
const STARTS_BLOCK = /^\s*(?:$|[-*+>|<]|\d+[.)] )/;

/** Takes text with normalised line ends. */
export function splitPrompt(text: string): Piece[] {
  const { body } = splitFrontMatter(text);
  const frontMatter: Stretch = { kind: "front-matter", headings: [], text: text.slice(0, text.length - body.length) };
  return place([frontMatter, ...stretchesOf(finish(splitBlocks(body)))]);
}

function stretchesOf(blocks: Block[]): Stretch[] {
  const first = blocks.find((block) => block.text.trim());
  const title = titleOf(blocks);

  let current: Stretch = { kind: "opening", headings: [], text: "" };
  const stretches = [current];
  const start = (kind: Piece["kind"], titles: string[], text: string): void => {
    current = { kind, headings: titles, text };
    stretches.push(current);
  };
  let open: Extract<Block, { kind: "heading" }>[] = [];
  for (const block of blocks) {
    if (block.kind === "heading" && block !== title) open = [...open.filter((it) => it.level < block.level), block];
    const titles = open.map((heading) => heading.title);
    if (block.kind === "heading" && block !== first) start("part", titles, block.text);
    else if (current.kind === "opening" && block.kind !== "heading" && block.text.trim()) {
      const end = block.kind === "code" ? block.text.length : openingEnd(block.text);
      current.text += block.text.slice(0, end);
      start(titles.length > 0 ? "part" : "preamble", titles, block.text.slice(end));
    } else current.text += block.text;
  }
  return stretches;
}

/** The end of the first line or, where that line is wrapped in mid-sentence, of the one that ends the sentence. */
function openingEnd(prose: string): number {
  let end = 0;
  let started = false;
  for (const line of prose.split(/(?<=\n)/)) {
    if (started && STARTS_BLOCK.test(line)) break;
    end += line.length;
    started ||= line.trim() !== "";
    if (SENTENCE_END.test(line.trimEnd())) break;
  }
  return end;
}

/** Trims each stretch as rendering will, and measures the blank lines that this takes away. */
function place(stretches: readonly Stretch[]): Piece[] {
  const breaks = (text: string): number => text.split("\n").length - 1;
  const pieces: Piece[] = [];
  let at = 1;
  let lastLine = 0;
  for (const stretch of stretches) {
    const text = trimLines(stretch.text);
    if (text) {
      const line = at + breaks(stretch.text.slice(0, stretch.text.length - stretch.text.trimStart().length));
      pieces.push({ ...stretch, text, line, gap: pieces.length === 0 ? 1 : line - lastLine - 1 });
      lastLine = line + breaks(text);
    }
    at += breaks(stretch.text);
  }
  return pieces;
}
