/** Cuts a file into parts at its headings, and reads the `<!-- modes: … -->` comment of each. */
import { MODES, type Mode } from "../../contract/codes.ts";
import { quote } from "../../contract/error.ts";
import { LONGEST_HEADING, type Part, type Verdict } from "../classify/classify.ts";
import { lineAt } from "../text.ts";
import type { Work } from "../work.ts";
import type { GatheredFile } from "./gather.ts";
import { type Block, splitBlocks, titleOf } from "./markdown.ts";

export interface FilePart extends Part {
  /** Its heading as it is written. The text above a file's first heading has none. */
  heading: string;
  /** Without comments. */
  blocks: Block[];
  outer: FilePart | undefined;
  level: number;
  /** From its comment. `gateFiles` fills in the others: from `gates`, or else from the part around it. */
  gate?: readonly Mode[];
  /** `gateFiles` classifies each part that has no gate. */
  verdict?: Verdict;
}

export interface GateProblems {
  /** The line of the first gate that stands under no heading, and so gates nothing. */
  misplaced: number | undefined;
  /** The first gate that names a mode that does not exist. */
  fault: { line: number; message: string } | undefined;
}

const GATE = String.raw`<!-{2,3}\s{0,20}modes?\s{0,20}[:=：]([^\n<>]{0,200}?)\s{0,20}-{2,3}>[ \t\xa0]*`;
const GATE_COMMENT = new RegExp(String.raw`^[ \t]*${GATE}`, "i");
const GATE_IN_HEADING = new RegExp(` ?${GATE}(?=\n|$)`, "i");
const BLOCKS_PER_PAUSE = 500;

export function* readParts({
  source,
  content,
  firstLine,
}: Pick<GatheredFile, "source" | "content" | "firstLine">): Work<GateProblems & { parts: FilePart[] }> {
  const blocks = yield* splitBlocks(source);
  const underTitle = titleOf(blocks) !== undefined;
  const top: FilePart = { headings: [], underTitle: false, heading: "", blocks: [], outer: undefined, level: 0 };
  const parts = [top];
  const problems: GateProblems = { misplaced: undefined, fault: undefined };
  let part = top;
  let offset = 0;
  let rightUnderHeading = false;
  const line = (): number => firstLine - 1 + lineAt(source, offset);

  for (const [index, block] of blocks.entries()) {
    const gate = block.kind === "comment" ? GATE_COMMENT.exec(block.text)?.[1] : undefined;
    if (block.kind === "heading") {
      let outer = part;
      while (outer.outer && outer.level >= block.level) outer = outer.outer;
      const heading = block.text.replace(GATE_IN_HEADING, "");
      if (heading !== block.text) problems.misplaced ??= line();
      const headings = [...outer.headings, block.title.replace(GATE_IN_HEADING, "").slice(0, LONGEST_HEADING)];
      const blocks = [{ ...block, text: heading }];
      part = { headings, underTitle, heading, blocks, outer, level: block.level };
      parts.push(part);
    } else if (gate === undefined) {
      // In a file that is not Markdown, such as an imported page of HTML, a comment is part of the text.
      if (block.kind !== "comment") part.blocks.push(block);
      else if (content === source) part.blocks.push({ kind: "code", text: block.text });
    } else if (rightUnderHeading && !part.gate) {
      const names: string[] = gate.toLowerCase().match(/[^\s,，、[\]"']+/g) ?? [""];
      const unknown = names.find((name) => !(MODES as readonly string[]).includes(name));
      if (unknown !== undefined)
        problems.fault ??= { line: line(), message: `modes: ${quote(unknown)} is not one of ${MODES.join(", ")}` };
      part.gate = MODES.filter((mode) => names.includes(mode));
    } else problems.misplaced ??= line();

    rightUnderHeading =
      block.kind === "heading" || (rightUnderHeading && (block.kind === "comment" || !block.text.trim()));
    offset += block.text.length;
    if (index % BLOCKS_PER_PAUSE === 0) yield;
  }
  return { parts, ...problems };
}

/** The parts that this one stands under, the nearest first. */
export function partsAround({ outer }: FilePart): FilePart[] {
  return outer ? [outer, ...partsAround(outer)] : [];
}

/** Its heading is the title of the whole file. */
export function isTitle({ underTitle, headings }: FilePart): boolean {
  return underTitle && headings.length === 1;
}
