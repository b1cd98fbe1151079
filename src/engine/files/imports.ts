import type { Work } from "../work.ts";
import { type Block, splitBlocks } from "./markdown.ts";

/** Code spans and comments match so that what is inside them does not. */
const SKIPPED_OR_IMPORT =
  /``[^\n]*?``|`[^`\n]*`|<!--[\s\S]*?(?:-->|$)|(?<=^|[\s*：])@((?:\\ |[^\s`*，。；：！？、）]){1,1024})/g;
const MATCHES_PER_PAUSE = 200;

function mayImport(text: string): boolean {
  return /(?:^|[\s*：])@/.test(text);
}

/** The paths of a text's `@path` imports, in order. As in Claude Code, code holds none. */
export function* findImports(text: string): Work<Set<string>> {
  const paths = new Set<string>();
  if (!mayImport(text)) return paths;
  for (const [index, block] of (yield* splitBlocks(text)).entries()) {
    yield* eachImport(block, (path) => paths.add(path));
    if (index % MATCHES_PER_PAUSE === 0) yield;
  }
  return paths;
}

export function* eachImport({ kind, text }: Block, visit: (path: string) => void): Work<void> {
  if (kind === "code" || !text.includes("@")) return;
  let seen = 0;
  for (const [, path] of text.matchAll(SKIPPED_OR_IMPORT)) {
    if (path) visit(cleanImport(path));
    if (++seen % MATCHES_PER_PAUSE === 0) yield;
  }
}

function cleanImport(written: string): string {
  return written
    .replace(/#.*|(?<![.,;:!?)])[.,;:!?)]+$/, "")
    .replaceAll("\\ ", " ")
    .replaceAll("\\", "/");
}

/** `@alice` and `@types/node` are words. It is only news that an import leads nowhere if it was meant as one. */
export function looksLikeFile(path: string): boolean {
  return /^(?:[~/]|\.\.?\/)|\.(?:md|mdc|txt)$/i.test(path);
}

/** Whether a text has no word but these imports, as a `CLAUDE.md` that only points to `AGENTS.md`. */
export function saysOnly(text: string, imports: ReadonlyMap<string, string>): boolean {
  let words = 0;
  for (const [word] of text.matchAll(/(?:\\ |\S){1,1025}/g)) {
    if (++words > imports.size || !word.startsWith("@") || !imports.has(cleanImport(word.slice(1)))) return false;
  }
  return true;
}
