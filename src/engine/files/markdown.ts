import type { Work } from "../work.ts";

/** A stretch of a Markdown text. Joined in order, a text's blocks give the text back. */
export type Block =
  | { kind: "heading"; text: string; level: number; title: string }
  | { kind: "prose" | "code" | "comment"; text: string };

export interface Parted {
  /** The YAML between the dashes, which starts on line 2. */
  frontMatter: string | undefined;
  body: string;
}

const FRONT_MATTER = /^\n*---\n(?:([\s\S]*?)\n)??(?:---|\.\.\.)(?:\n|$)/;

/** Takes text with normalised line ends. A rule of dashes above ordinary prose is not front matter. */
export function splitFrontMatter(text: string): Parted {
  const match = FRONT_MATTER.exec(text);
  const frontMatter = match?.[1] ?? "";
  const firstEntry = /^[ \t]*[^#\s].*/m.exec(frontMatter)?.[0];
  const isYaml =
    firstEntry === undefined ? frontMatter.trim() === "" : /^\s*(?:\{|["']?[\p{L}\d_.-]+["']? ?:)/u.test(firstEntry);
  return match && isYaml ? { frontMatter, body: text.slice(match[0].length) } : { frontMatter: undefined, body: text };
}

const FENCE_OPEN = /^[ \t]*(?:(?:[-*+]|\d+[.)]) +)?(?:(`{3,})[^`]*|(~{3,}).*)$/s;
/** Any space will do: where # is typed with Alt, the space after it often comes out as a no-break one. */
const ATX_HEADING = /^ {0,3}(#{1,6})(?:\s+(.*))?$/s;
const COMMENT_OPEN = /^[ \t]*<!--/;
const INDENTED = /^(?: {4}|\t)/;
const LIST_ITEM = /^ *(?:[-*+]|\d+[.)]) /;
const UNDERLINE = /^(?:={2,}|-{2,})$/;
const LINES_PER_PAUSE = 2000;

/**
 * Finds headings, fenced code and comments that start a line. A full parser would not do: we need the source back byte for byte, and must be
 * able to pause inside a caller's two megabytes.
 */
export function* splitBlocks(text: string): Work<Block[]> {
  const blocks: Block[] = [];
  let flushed = 0;
  let fence: string | undefined;
  /** Where the previous line starts, if it is a paragraph's first and so could be underlined. */
  let loneLine: number | undefined;
  let afterBreak = true;
  let inList = false;
  let inIndentedCode = false;
  const lastClose = text.lastIndexOf("-->");
  const flush = (kind: "prose" | "code" | "comment", end: number): void => {
    if (end > flushed) blocks.push({ kind, text: text.slice(flushed, end) });
    flushed = end;
  };
  const heading = (start: number, end: number, level: number, title: string): void => {
    flush("prose", start);
    blocks.push({
      kind: "heading",
      text: text.slice(start, end),
      level,
      title: title.trim(),
    });
    flushed = end;
  };

  for (let start = 0, end = 0, count = 1; start < text.length; count++) {
    if (count % LINES_PER_PAUSE === 0) yield;
    // After a comment, `start` may be in the middle of the same line.
    if (end <= start) end = text.indexOf("\n", start) + 1 || text.length;
    const line = text.slice(start, text[end - 1] === "\n" ? end - 1 : end);
    if (line && !fence) {
      inIndentedCode = INDENTED.test(line) && !inList && (inIndentedCode || afterBreak);
      inList = !inIndentedCode && (LIST_ITEM.test(line) || (inList && /^\s/.test(line)));
    }
    if (!fence && !inIndentedCode && start < lastClose && COMMENT_OPEN.test(line)) {
      flush("prose", start);
      start = endOfComment(text, start);
      flush("comment", start);
      loneLine = undefined;
      continue;
    }
    const opens = fence ? null : FENCE_OPEN.exec(line);
    const atx = fence ? null : ATX_HEADING.exec(line);
    if (fence) {
      if (closesFence(line, fence)) {
        flush("code", end);
        fence = undefined;
      }
    } else if (opens) {
      flush("prose", start);
      fence = opens[1] ?? opens[2];
    } else if (atx) {
      heading(start, end, atx[1]?.length ?? 1, atx[2] ?? "");
    } else if (loneLine !== undefined && UNDERLINE.test(line)) {
      heading(loneLine, end, line[0] === "=" ? 1 : 2, text.slice(loneLine, start));
    }
    loneLine = afterBreak && !fence && flushed < end && /^[\p{L}\p{N}]/u.test(line) ? start : undefined;
    afterBreak = line === "" || flushed === end;
    start = end;
  }
  flush(fence ? "code" : "prose", text.length);
  return blocks;
}

/** With the rest of its line if that is blank. Of a blank line on each side it takes one, so that it leaves no hole. */
function endOfComment(text: string, start: number): number {
  const blankAbove = start === 0 || text.startsWith("\n\n", start - 2);
  const close = blankAbove ? /-->[ \t\xa0]*\n{0,2}/g : /-->[ \t\xa0]*\n?/g;
  close.lastIndex = start;
  return close.test(text) ? close.lastIndex : text.length;
}

/** A comment is a note to whoever edits the file, and often holds a rule that was retired. */
export function* withoutComments(text: string): Work<string> {
  if (!text.includes("<!--")) return text;
  return visibleText(yield* splitBlocks(text));
}

export function visibleText(blocks: readonly Block[]): string {
  return blocks.reduce((text, block) => (block.kind === "comment" ? text : text + block.text), "");
}

/** The heading that opens a text, if all its other headings stand under it. */
export function titleOf(blocks: readonly Block[]): Block | undefined {
  const first = blocks.find((block) => block.kind !== "comment" && block.text.trim());
  if (first?.kind !== "heading") return undefined;
  return blocks.every((it) => it === first || it.kind !== "heading" || it.level > first.level) ? first : undefined;
}

function closesFence(line: string, fence: string): boolean {
  const trimmed = line.trim();
  return trimmed.startsWith(fence) && /^(?:`+|~+)$/.test(trimmed);
}

/** A checklist of only headings, comments, rules and empty bullets asks for nothing. */
export function hasContent(text: string): boolean {
  return /^(?![ \t]*(?:#+(?:\s|$)|(?:[-*+][ \t]*\[[ xX]?\]|[-*+_=]*|```\w*)$))/m.test(
    text.replace(/<!--[\s\S]*?(?:-->|$)/g, "").trim(),
  );
}
