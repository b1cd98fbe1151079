import type { Work } from "../work.ts";
import { splitBlocks } from "./markdown.ts";

const CODE_SPAN_OR_IMPORT = /`[^`\n]*`|(?<=^|\s)@((?:\\ |[^\s`]){1,1024})/gm;
const MOST_IMPORTS = 200;

/** The paths of a text's `@path` imports, in order. As in Claude Code, code spans and fences hold none. */
export function* findImports(text: string): Work<string[]> {
  if (!/(?:^|\s)@/.test(text)) return [];
  const paths = new Set<string>();
  let seen = 0;
  for (const block of yield* splitBlocks(text)) {
    if (block.kind === "code" || !block.text.includes("@")) continue;
    for (const [, path] of block.text.matchAll(CODE_SPAN_OR_IMPORT)) {
      if (path) paths.add(cleanImport(path));
      if (paths.size >= MOST_IMPORTS) return [...paths];
      if (++seen % 100 === 0) yield;
    }
  }
  return [...paths];
}

function cleanImport(written: string): string {
  return written.replace(/#.*|(?<![.,;:!?)])[.,;:!?)]+$/, "").replaceAll("\\ ", " ");
}

/** `@alice` and `@types/node` are words. It is only news that an import leads nowhere if it was meant as one. */
export function looksLikeFile(path: string): boolean {
  return /^(?:[~/]|\.\.?\/)|\.(?:md|mdc|txt)$/i.test(path);
}

/** Drops the lines that are nothing but an import that was followed. */
export function* withoutImportLines(text: string, followed: ReadonlySet<string>): Work<string> {
  let result = "";
  for (const [index, block] of (yield* splitBlocks(text)).entries()) {
    result +=
      block.kind === "prose"
        ? block.text.replace(/^@(.{1,1024})(?:\n|$)/gm, (line, path: string) =>
            followed.has(cleanImport(path)) ? "" : line,
          )
        : block.text;
    if (index % 1000 === 999) yield;
  }
  return result;
}
