import type { Work } from "../work.ts";

/** A stretch of a Markdown text. Joined in order, a text's blocks give the text back. */
export type Block =
  { kind: "heading"; text: string; level: number; title: string } | { kind: "prose" | "code"; text: string };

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

/** A line at the margin that is no key, comment, list item or bracket. */
const PROSE_LINE = /(?:^|\n)(?![\s#{}[\]]|-(?:\s|$)|["']?[\p{L}\d_.$-][\p{L}\d_. -]{0,40}["']?:|$)/u;

/** Where front matter is only thrown away, a block with prose in it is kept: it is text between two rules. */
export function withoutFrontMatter(text: string): string {
  const { frontMatter = "", body } = splitFrontMatter(text);
  return PROSE_LINE.test(frontMatter) ? text : body;
}

const FENCE_OPEN = /^[ \t]*(?:(?:[-*+]|\d+[.)]) +)?(?:(`{3,})[^`]*|(~{3,}).*)$/s;
/** Any space will do: where # is typed with Alt, the space after it often comes out as a no-break one. */
const ATX_HEADING = /^ {0,3}(#{1,6})(?:\s+(.*))?$/s;
const COMMENT_OPEN = /^ {0,3}<!--/;
const UNDERLINE = /^(?:={2,}|-{2,})$/;
const LINES_PER_PAUSE = 2000;

/**
 * Finds headings and fenced code. A full parser would not do: we need the source back byte for byte, and must be
 * able to pause inside a caller's two megabytes.
 */
export function* splitBlocks(text: string): Work<Block[]> {
  const blocks: Block[] = [];
  let flushed = 0;
  let fence: string | undefined;
  /** Where the previous line starts, if it is a paragraph's first and so could be underlined. */
  let loneLine: number | undefined;
  let afterBreak = true;
  /** Where the last comment that starts a line ends. Nothing in it is a heading or a fence. */
  let commentEnd = 0;
  const lastClose = text.lastIndexOf("-->");
  const flush = (kind: "prose" | "code", end: number): void => {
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

  for (let start = 0, count = 1; start < text.length; count++) {
    const end = text.indexOf("\n", start) + 1 || text.length;
    const line = text.slice(start, text[end - 1] === "\n" ? end - 1 : end);
    if (!fence && start >= commentEnd && start < lastClose && COMMENT_OPEN.test(line))
      commentEnd = text.indexOf("-->", start);
    const hidden = fence !== undefined || start < commentEnd;
    const opens = hidden ? null : FENCE_OPEN.exec(line);
    const atx = hidden ? null : ATX_HEADING.exec(line);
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
    loneLine = afterBreak && !fence && !hidden && flushed < end && /^[\p{L}\p{N}]/u.test(line) ? start : undefined;
    afterBreak = line === "" || flushed === end;
    start = end;
    if (count % LINES_PER_PAUSE === 0) yield;
  }
  flush(fence ? "code" : "prose", text.length);
  return blocks;
}

/** The heading that opens a text, if all its other headings stand under it. */
export function titleOf(blocks: readonly Block[]): Block | undefined {
  const first = blocks.find((block) => block.text.trim());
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
