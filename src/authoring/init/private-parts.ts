/** A prompt that was copied from a running agent often has the owner's private files pasted into it. */
import { splitBlocks } from "../../engine/files/markdown.ts";
import { baseName, isPrivatePath } from "../../engine/files/paths.ts";
import { trimLines } from "../../engine/text.ts";
import { finish } from "../../engine/work.ts";

export interface PrivatePart {
  file: "USER.md" | "MEMORY.md";
  text: string;
  /** Its lines in the prompt, with the blank ones after it. */
  firstLine: number;
  lastLine: number;
}

interface Heading {
  level: number;
  /** The file that it names, if it opens with a path. */
  path: string | undefined;
  /** It says more than the path, as `MEMORY.md - What you know` does. */
  subtitled: boolean;
  /** Counted from 0. */
  line: number;
  /** Another heading follows it, with no text between them. */
  bare: boolean;
}

const OPENS_WITH_PATH = /^[^\p{L}\p{N}/~.]*(?:\d+[.)] )?(?:file: *)?[`*]*((?:[^`*]*[/\\])?[\w.-]+\.md)(?![\w.])(.*)/iu;

/** Takes text with normalised line ends. */
export function findPrivateParts(text: string): PrivatePart[] {
  const lines = text.split("\n");
  const headings = headingsOf(text);
  const parts: PrivatePart[] = [];
  let fileLevel = Number.POSITIVE_INFINITY;
  for (const [index, { path, level, subtitled, line }] of headings.entries()) {
    if (!path || line < (parts.at(-1)?.lastLine ?? 0)) continue;
    if (!isPrivatePath(path)) fileLevel = level;
    // "### MEMORY.md - How to use it", deep in a pasted AGENTS.md, is an instruction about that file.
    else if (!subtitled || level <= fileLevel + 1) {
      const end = endOfFile(headings.slice(index))?.line ?? lines.length;
      const file = baseName(path) === "user.md" ? "USER.md" : "MEMORY.md";
      parts.push({ file, text: trimLines(lines.slice(line, end).join("\n")), firstLine: line + 1, lastLine: end });
    }
  }
  return parts;
}

/** The heading at which the file that the first of `headings` names has ended. */
function endOfFile([start, ...rest]: Heading[]): Heading | undefined {
  const [next] = rest;
  if (!start || !next) return undefined;
  const isOtherFile = ({ path }: Heading): boolean => !!path && baseName(path) !== baseName(start.path ?? "");
  if (!start.bare || next.level > start.level || isOtherFile(next)) return rest.find((it) => it.level <= start.level);
  // The file was pasted with its own headings, which do not stand below the one that names it.
  const endLevel = next.level < start.level || next.path ? next.level : start.level - 1;
  return rest.slice(1).find((it) => it.level <= endLevel || (it.level <= start.level && isOtherFile(it)));
}

function headingsOf(text: string): Heading[] {
  const headings: Heading[] = [];
  let line = 0;
  for (const block of finish(splitBlocks(text))) {
    const last = headings.at(-1);
    if (block.kind === "heading") {
      const [, path, more = ""] = OPENS_WITH_PATH.exec(block.title.slice(0, 300)) ?? [];
      const subtitled = /[\p{L}\p{N}]/u.test(more);
      headings.push({ level: block.level, path: path?.replaceAll("\\", "/"), subtitled, line, bare: true });
    } else if (last && block.text.trim()) last.bare = false;
    line += block.text.split("\n").length - 1;
  }
  return headings;
}
