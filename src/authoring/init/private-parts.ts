/** A prompt that was copied from a running agent often has the owner's private files pasted into it. */
import { baseName, cleanPath, isPrivatePath } from "../../engine/files/paths.ts";
import { trimLines } from "../../engine/text.ts";
import { type Heading, outlineOf } from "./outline.ts";

export interface PrivatePart {
  file: "USER.md" | "MEMORY.md";
  text: string;
  /** Its lines in the prompt, with the blank ones after it. */
  firstLine: number;
  lastLine: number;
}

/** The lines of a pasted file, counted from 0, and without `end`. */
interface Pasted {
  path: string;
  start: number;
  end: number;
}

interface FileHeading extends Heading {
  /** The file that it names, if it opens with a path. */
  path: string | undefined;
  /** It says more than the path, as `MEMORY.md - What you know` does. */
  subtitled: boolean;
}

const OPENS_WITH_PATH = /^[^\p{L}\p{N}/~.]*(?:\d+[.)] )?(?:file: *)?[`*]*((?:[^`*]*[/\\])?[\w.-]+\.md)(?![\w.])(.*)/iu;

/** Takes text with normalised line ends. */
export function findPrivateParts(text: string): PrivatePart[] {
  const lines = text.split("\n");
  const { headings, tags } = outlineOf(text);
  const inTags = tags
    .map(({ name, label, line, lastLine }) => ({ path: cleanPath(label ?? name), start: line, end: lastLine + 1 }))
    .filter(({ path }) => isPrivatePath(path));
  const underHeadings = privateHeadings(headings.map(withPath), lines.length).map((pasted) => {
    const around = tags.findLast(({ line, lastLine }) => line < pasted.start && lastLine > pasted.start);
    return { ...pasted, end: Math.min(pasted.end, around?.lastLine ?? pasted.end) };
  });

  const parts: PrivatePart[] = [];
  for (const { path, start, end } of [...inTags, ...underHeadings].sort((a, b) => a.start - b.start)) {
    if (start < (parts.at(-1)?.lastLine ?? 0)) continue;
    const file = baseName(path) === "user.md" ? "USER.md" : "MEMORY.md";
    parts.push({ file, text: trimLines(lines.slice(start, end).join("\n")), firstLine: start + 1, lastLine: end });
  }
  return parts;
}

function withPath(heading: Heading): FileHeading {
  const [, path, more = ""] = OPENS_WITH_PATH.exec(heading.title.slice(0, 300)) ?? [];
  return { ...heading, path: path && cleanPath(path), subtitled: /[\p{L}\p{N}]/u.test(more) };
}

function privateHeadings(headings: readonly FileHeading[], lineCount: number): Pasted[] {
  const found: Pasted[] = [];
  let fileLevel = Number.POSITIVE_INFINITY;
  for (const [index, { path, level, subtitled, line }] of headings.entries()) {
    if (!path || line < (found.at(-1)?.end ?? 0)) continue;
    if (!isPrivatePath(path)) fileLevel = level;
    // "### MEMORY.md - How to use it", deep in a pasted AGENTS.md, is an instruction about that file.
    else if (!subtitled || level <= fileLevel + 1)
      found.push({ path, start: line, end: endOfFile(headings.slice(index))?.line ?? lineCount });
  }
  return found;
}

/** The heading at which the file that the first of `headings` names has ended. */
function endOfFile([start, ...rest]: FileHeading[]): FileHeading | undefined {
  const [next] = rest;
  if (!start || !next) return undefined;
  const isOtherFile = ({ path }: FileHeading): boolean => !!path && baseName(path) !== baseName(start.path ?? "");
  if (!start.bare || next.level > start.level || isOtherFile(next)) return rest.find((it) => it.level <= start.level);
  // The file was pasted with its own headings, which do not stand below the one that names it.
  const endLevel = next.level < start.level || next.path ? next.level : start.level - 1;
  return rest.slice(1).find((it) => it.level <= endLevel || (it.level <= start.level && isOtherFile(it)));
}
