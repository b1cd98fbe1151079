/** Orders by code point, as other languages do. JavaScript's own `<` puts U+10000 and above before U+E000. */
export function byCodePoint(a: string, b: string): number {
  if (a === b) return 0;
  let at = 0;
  while (a.charCodeAt(at) === b.charCodeAt(at)) at++;
  return (a.codePointAt(at) ?? -1) - (b.codePointAt(at) ?? -1);
}

const STRETCH = 16_384;

/**
 * Replaces each match. It goes a stretch at a time, each ending before a character that `seam` (global) finds, since
 * the scraps of a million replacements made at once force a full collection, which held other callers for 100 ms.
 */
export function replaceEach(text: string, pattern: RegExp, by: string, seam: RegExp): string {
  let result = "";
  for (let start = 0, end = 0; start < text.length; start = end) {
    seam.lastIndex = start + STRETCH;
    end = seam.exec(text)?.index ?? text.length;
    result += text.slice(start, end).split(pattern).join(by);
  }
  return result;
}

const UNTIDY_LINE_END = /[ \t](?<![ \t]{2})[ \t]*(?:\r\n?|\n)|\r\n?/;
const LINE_BREAK = /[\n\r\v\f\u0085\u2028\u2029]/;
const AROUND_LINE_BREAK = new RegExp(String.raw`(?<!\s)\s*${LINE_BREAK.source}[\s\u0085]*`);

/** The same text, however an editor saved it: no BOM, no carriage returns, no spaces at the ends of lines. */
export function normalizeLines(text: string): string {
  // The line break that is added makes the last line like any other.
  const ended = `${text.replace(/^\uFEFF/, "")}${text.endsWith("\r") ? "\r" : "\n"}`;
  return replaceEach(ended, UNTIDY_LINE_END, "\n", /(?<=\n)|(?<=\r)(?!\n)/g).slice(0, -1);
}

/** Drops blank lines at both ends, and keeps the first line's indent. */
export function trimLines(text: string): string {
  const indent = text.length - text.trimStart().length;
  return text.slice(indent === 0 ? 0 : text.lastIndexOf("\n", indent) + 1).trimEnd();
}

/** For a name, path or value that a template prints within a line: it cannot start a heading of its own. */
export function oneLine(text: string): string {
  return (LINE_BREAK.test(text) ? replaceEach(text, AROUND_LINE_BREAK, " ", /[^\s\u0085]/g) : text).trim();
}

/** The 1-based line on which `offset` falls. */
export function lineAt(text: string, offset: number): number {
  let line = 1;
  for (let at = text.indexOf("\n"); at !== -1 && at < offset; at = text.indexOf("\n", at + 1)) line++;
  return line;
}

/** A string of its own. A slice would keep all of the request that it came from alive. */
export function detach(text: string): string {
  return ` ${text}`.slice(1);
}

/** Liquid takes "" for true, so blank text is null. */
export function textOrNull(text: string | null | undefined): string | null {
  return (text && trimLines(normalizeLines(text))) || null;
}
