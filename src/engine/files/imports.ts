import type { Work } from "../work.ts";
import { type Block, splitBlocks } from "./markdown.ts";

/** Code spans and comments match so that what is inside them does not. */
const SKIPPED_OR_IMPORT =
  /``[^\n]*?``|`[^`\n]*`|<!--[\s\S]*?(?:-->|$)|(?<=^|[\s*：])@((?:\\ |[^\s`*，。；：！？、）]){1,1024})/g;
const WITH_SPACES = /^@["']?((?:[^\s@`]+ ){1,6}?[^\s@`]*\.(?:mdc?|txt))(?!\w)/i;
const TEXT_FILE = /\.(?:mdc?|txt)$/i;
const MATCHES_PER_PAUSE = 200;

function mayImport(text: string): boolean {
  return /(?:^|[\s*：])@/.test(text);
}

/**
 * The paths of a text's `@path` imports, in order. As in Claude Code, code holds none. A path with spaces is not sure
 * to be one: `@kim wrote notes.md` reads like `@Team Notes.md`, and only the files can tell.
 */
export function* findImports(text: string): Work<Map<string, boolean>> {
  const paths = new Map<string, boolean>();
  if (!mayImport(text)) return paths;
  for (const [index, block] of (yield* splitBlocks(text)).entries()) {
    yield* eachImport(block, (path, isSure) => paths.set(path, isSure || (paths.get(path) ?? false)));
    if (index % MATCHES_PER_PAUSE === 0) yield;
  }
  return paths;
}

export function* eachImport({ kind, text }: Block, visit: (path: string, isSure: boolean) => void): Work<void> {
  if (kind === "code" || kind === "comment" || !text.includes("@")) return;
  let seen = 0;
  for (const { 1: word, index } of text.matchAll(SKIPPED_OR_IMPORT)) {
    const spaced = word && !TEXT_FILE.test(cleanImport(word)) && WITH_SPACES.exec(text.slice(index, index + 300))?.[1];
    if (spaced) visit(cleanImport(spaced), false);
    if (word) visit(cleanImport(word), true);
    if (++seen % MATCHES_PER_PAUSE === 0) yield;
  }
}

function cleanImport(written: string): string {
  return written
    .replace(/^["'](.*)["']$/, "$1")
    .replace(/#.*|(?<![.,;:!?)])[.,;:!?)]+$/, "")
    .replaceAll("\\ ", " ")
    .replaceAll("\\", "/");
}

/** `@alice` and `@types/node` are words. It is only news that an import leads nowhere if it was meant as one. */
export function looksLikeFile(path: string): boolean {
  return /^(?:[~/]|\.\.?\/)/.test(path) || TEXT_FILE.test(path);
}

/** Whether a text has no word but these imports, as a `CLAUDE.md` that only points to `AGENTS.md`. */
export function saysOnly(text: string, imports: ReadonlyMap<string, string>): boolean {
  let words = 0;
  for (const [word] of text.matchAll(/(?:\\ |\S){1,1025}/g)) {
    if (++words > imports.size || !word.startsWith("@") || !imports.has(cleanImport(word.slice(1)))) return false;
  }
  return true;
}
