/** Orders by code point, as other languages do. JavaScript's own `<` puts U+10000 and above before U+E000. */
export function byCodePoint(a: string, b: string): number {
  if (a === b) return 0;
  let at = 0;
  while (a.charCodeAt(at) === b.charCodeAt(at)) at++;
  return (a.codePointAt(at) ?? -1) - (b.codePointAt(at) ?? -1);
}

/** The same text, however an editor saved it: no BOM, no carriage returns, no spaces at the ends of lines. */
export function normalizeLines(text: string): string {
  return text
    .replace(/^\uFEFF/, "")
    .replace(/(?<![ \t])[ \t]*\r\n?|(?<![ \t])[ \t]+(?=\n|$)|\r\n?/g, (end) => (end.includes("\r") ? "\n" : ""));
}

/** Drops blank lines at both ends, and keeps the first line's indent. */
export function trimLines(text: string): string {
  const indent = text.length - text.trimStart().length;
  return text.slice(indent === 0 ? 0 : text.lastIndexOf("\n", indent) + 1).trimEnd();
}

/** For a name, path or value that a template prints within a line: it cannot start a heading of its own. */
export function oneLine(text: string): string {
  const lines = text.split(/[\n\r\v\f\u0085\u2028\u2029]+/);
  return lines.length === 1
    ? text.trim()
    : lines
        .map((line) => line.trim())
        .filter(Boolean)
        .join(" ");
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
