import { dirname, join } from "node:path/posix";
import type { WarningCode } from "../../contract/codes.ts";
import { fieldError, quote } from "../../contract/error.ts";
import type { Warning } from "../../contract/replies.ts";
import type { SentFile } from "../../contract/requests.ts";
import { normalizeLines, trimLines } from "../text.ts";
import { fileWarning } from "../warnings.ts";
import type { Work } from "../work.ts";
import { findImports, looksLikeFile, withoutImportLines } from "./imports.ts";
import { hasContent, splitFrontMatter } from "./markdown.ts";
import { baseName, broadestFirst, cleanPath, isPrivatePath, type Slot } from "./paths.ts";

/** A file as a template sees it. */
export interface Doc {
  path: string;
  content: string;
}

export interface GatheredFile extends Doc {
  slot: Slot;
  /** The text as it was read, for line numbers. */
  raw: string;
}

export interface FileSource {
  /** The files that were found or sent. Imports may reach others. */
  paths: readonly string[];
  /** The text; why it may not be had; or undefined if there is no such file. */
  read(path: string): string | { refused: string } | undefined;
}

const MOST_IMPORT_HOPS = 5;
const IMPORTING_SLOTS: readonly Slot[] = ["persona", "instructions", "project"];

export function sentFiles(files: readonly SentFile[], field: string): FileSource {
  const byPath = new Map<string, string>();
  for (const file of files) {
    const path = cleanPath(file.path);
    if ((byPath.get(path) ?? file.content) !== file.content)
      throw fieldError(field, `${quote(path)} is sent with two texts`);
    byPath.set(path, file.content);
  }
  return { paths: [...byPath.keys()], read: (path) => byPath.get(path) };
}

/** Decides which files a prompt takes, and in what order. Each one that it does not take is a warning. */
export function* gatherFiles(
  source: FileSource,
  slotOf: (path: string) => Slot | undefined,
): Work<{ files: GatheredFile[]; warnings: Warning[] }> {
  const files: GatheredFile[] = [];
  const warnings: Warning[] = [];
  const warn = (code: WarningCode, path: string, message: string): void =>
    void warnings.push(fileWarning(code, path, message));
  const listed = broadestFirst(source.paths.map((path) => ({ path, slot: slotOf(path) })));
  const claimed = new Set(listed.filter(({ slot }) => slot).map(({ path }) => path));
  const pathByText = new Map<string, string>();

  function* take(path: string, slot: Slot, text: string, hops: number): Work<void> {
    const raw = normalizeLines(text);
    yield;
    const content = trimLines(/\.md[cx]?$/i.test(path) ? splitFrontMatter(raw).body : raw);
    if (!content || (slot === "heartbeat" && !hasContent(content))) return;
    const twin = pathByText.get(content);
    if (twin) return warn("file-duplicate", path, `has the same text as ${twin}, and is left out`);
    pathByText.set(content, path);

    const file = { path, slot, content, raw };
    files.push(file);
    if (!IMPORTING_SLOTS.includes(slot)) return;
    const followed = new Set<string>();
    for (const written of yield* findImports(content)) {
      if (yield* follow(written, file, hops + 1)) followed.add(written);
    }
    if (followed.size > 0) file.content = trimLines(yield* withoutImportLines(content, followed));
  }

  function* follow(written: string, from: GatheredFile, hops: number): Work<boolean> {
    const refuse = (why: string): false => {
      warn("import-not-followed", from.path, `the import ${quote(written)} ${why}`);
      return false;
    };
    const path = join(dirname(from.path), written);
    if (/^[~/]/.test(written) || /^\.\.(?:\/|$)/.test(path)) return refuse("leaves the folder");
    if (isPrivatePath(path)) return refuse("leads to private matter");
    if (claimed.has(path)) return true;
    const text = source.read(path);
    if (text === undefined) return looksLikeFile(written) && refuse("names no file that is there");
    if (typeof text !== "string") return refuse(text.refused);
    if (hops > MOST_IMPORT_HOPS) return refuse(`is more than ${MOST_IMPORT_HOPS} imports deep`);
    claimed.add(path);
    yield* take(path, from.slot, text, hops);
    return true;
  }

  // Private files go first, so that a copy of one under another name is the one left out.
  const overrides = new Set<string>();
  for (const { path, slot } of listed.toSorted((a, b) => Number(b.slot === "private") - Number(a.slot === "private"))) {
    if (!slot) continue;
    const text = source.read(path) ?? { refused: "leads nowhere" };
    if (typeof text !== "string") warn("link-not-followed", path, text.refused);
    else if (baseName(path) === "agents.md" && overrides.has(dirname(path)))
      warn("file-overridden", path, "gives way to AGENTS.override.md");
    else {
      if (baseName(path) === "agents.override.md" && text.trim()) overrides.add(dirname(path));
      yield* take(path, slot, text, 0);
    }
  }
  for (const { path } of listed) if (!claimed.has(path)) warn("file-unused", path, "is taken by no section");
  return { files: files.filter((file) => file.content), warnings };
}

export function docsIn(files: readonly GatheredFile[], slot: Slot): Doc[] {
  return files.filter((file) => file.slot === slot).map(({ path, content }) => ({ path, content }));
}
