import { dirname, isAbsolute, join, normalize } from "node:path/posix";
import type { WarningCode } from "../../contract/codes.ts";
import { fieldError, quote } from "../../contract/error.ts";
import type { Warning } from "../../contract/replies.ts";
import type { SentFile } from "../../contract/requests.ts";
import { lineAt, normalizeLines, textOrNull, trimLines } from "../text.ts";
import { fileWarning, unusedFile } from "../warnings.ts";
import type { Work } from "../work.ts";
import { withoutMetadata } from "./front-matter.ts";
import { findImports, looksLikeFile, saysOnly } from "./imports.ts";
import { hasContent, withoutComments } from "./markdown.ts";
import { baseName, broadestFirst, cleanPath, isPrivatePath, isWithin, type Slot } from "./paths.ts";

/** A file as a template sees it. */
export interface Doc {
  path: string;
  content: string;
  /** Of a project file: those with the same text, in folders that this one's does not hold. */
  copies?: string[];
  /** Of an agent's instructions that hold for one subfolder: that folder. */
  folder?: string;
}

export interface GatheredFile extends Doc {
  copies: string[];
  slot: Slot;
  /** `content` with its comments, which may be gates. */
  source: string;
  /** The line of the file on which `source` starts. */
  firstLine: number;
  /** Each import that was followed, as it is written, with the path of the file that holds its text. */
  imports: Map<string, string>;
  /** It is here only because another file imports it. */
  imported: boolean;
  /** It does nothing but import others, and is not shown. */
  pointer: boolean;
}

export interface FileSource {
  /** The files that were found or sent. Imports may reach others. */
  paths: readonly string[];
  /** The text; why it may not be had; or undefined if there is no such file. */
  read(path: string): string | { refused: string } | undefined;
}

const MOST_IMPORT_HOPS = 5;
/** These count the `@words` that turn out to be no imports. */
const MOST_IMPORTS = { ofOneFile: 200, inAll: 2000 };
const IMPORTING_SLOTS: readonly Slot[] = ["persona", "instructions", "project"];

export function sentFiles(files: readonly SentFile[], field: string): FileSource {
  const byPath = new Map<string, string>();
  for (const file of files) {
    const path = cleanPath(file.path);
    const other = byPath.get(path);
    if (other !== undefined && textOrNull(other) !== textOrNull(file.content))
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
  if (source.paths.length === 0) return { files, warnings };
  const warn = (code: WarningCode, path: string, message: string): void =>
    void warnings.push(fileWarning(code, path, message));
  const listed = broadestFirst(source.paths.map((path) => ({ path, slot: slotOf(path) })));
  const spellings = new Map(listed.map(({ path }) => [path.toLowerCase(), path]));
  for (const { path } of listed) spellings.set(path, path);
  /** Each path that is dealt with, or will be in its turn, with the path under which its text goes. */
  const claimed = new Map(listed.filter(({ slot }) => slot).map(({ path }) => [path, path]));
  const byText = new Map<string, GatheredFile>();
  const overrides = new Map<string, GatheredFile>();
  let importsLeft = MOST_IMPORTS.inAll;

  function* take(file: GatheredFile, hops: number): Work<void> {
    const { path, slot, content } = file;
    yield;
    // An empty checklist is kept, without its text, since it tells a caller to skip the heartbeat.
    if (slot === "heartbeat" && !hasContent(content)) return void files.push({ ...file, content: "", source: "" });
    if (!file.source && file.firstLine > 1) warn("file-unused", path, "has nothing but front matter");
    if (!content) return;
    const twin = byText.get(content);
    if (twin) {
      twin.imported &&= file.imported;
      claimed.set(path, twin.path);
      if (twin.slot === "project" && slot === "project" && !file.imported && !isWithin(path, dirname(twin.path)))
        twin.copies.push(path);
      return warn("file-duplicate", path, `has the same text as ${twin.path}, and is left out`);
    }
    byText.set(content, file);
    files.push(file);
    if (!IMPORTING_SLOTS.includes(slot)) return;

    const imports = [...(yield* findImports(content))];
    const tried = Math.min(imports.length, MOST_IMPORTS.ofOneFile, importsLeft);
    importsLeft -= tried;
    for (const [written, isSure] of imports.slice(0, tried)) yield* follow(written, isSure, file, hops + 1);
    const late = imports.slice(tried).find(([written, isSure]) => isSure && looksLikeFile(written))?.[0];
    if (late) warn("import-not-followed", path, `the import ${quote(late)} comes after too many others`);
    file.pointer = saysOnly(content, file.imports);
  }

  function* follow(written: string, isSure: boolean, from: GatheredFile, hops: number): Work<void> {
    const refuse = (why: string): void => warn("import-not-followed", from.path, `the import ${quote(written)} ${why}`);
    const meant = isAbsolute(written) ? normalize(written) : join(dirname(from.path), written);
    const known = spellings.get(meant) ?? spellings.get(meant.toLowerCase());
    const path = known ?? meant;
    const leaves = !known && (/^[~/]/.test(written) || /^\.\.(?:\/|$)/.test(path));
    if (!isSure && (leaves || source.read(path) === undefined)) return;
    if (leaves) return refuse("leaves the folder");
    if (isPrivatePath(path)) return refuse("leads to private matter");
    if (!claimed.has(path)) {
      const text = source.read(path);
      if (text === undefined) return looksLikeFile(written) ? refuse("names no file that is there") : undefined;
      if (typeof text !== "string") return refuse(text.refused);
      if (hops > MOST_IMPORT_HOPS) return refuse(`is more than ${MOST_IMPORT_HOPS} imports deep`);
      claimed.set(path, path);
      yield* take({ ...(yield* toFile(path, from.slot, text)), imported: true }, hops);
    }
    from.imports.set(written, claimed.get(path) ?? path);
  }

  /** As in Codex, unless the override itself imports the file that it would replace. */
  function isOverridden({ path }: GatheredFile): boolean {
    const override = baseName(path) === "agents.md" ? overrides.get(dirname(path)) : undefined;
    return override !== undefined && !override.imports.values().some((it) => it === path);
  }

  // Private files go first, so that a copy of one under another name is the one left out.
  const replaced = new Set<string>();
  for (const { path, slot } of listed.toSorted((a, b) => Number(b.slot === "private") - Number(a.slot === "private"))) {
    if (!slot) continue;
    const text = source.read(path) ?? { refused: "leads nowhere" };
    if (typeof text !== "string") {
      warn("link-not-followed", path, text.refused);
      continue;
    }
    const file = yield* toFile(path, slot, text);
    // A CLAUDE.md that is a link to the replaced file, or a copy of it, must not bring its text back.
    if (isOverridden(file) || (replaced.size > 0 && replaced.has(`${dirname(path)}\n${file.content}`))) {
      replaced.add(`${dirname(path)}\n${file.content}`);
      warn("file-overridden", path, "gives way to AGENTS.override.md");
      continue;
    }
    if (baseName(path) === "agents.override.md" && file.content) overrides.set(dirname(path), file);
    yield* take(file, 0);
  }
  for (const { path } of listed) if (!claimed.has(path)) warnings.push(unusedFile(path));
  return { files, warnings };
}

function* toFile(path: string, slot: Slot, text: string): Work<GatheredFile> {
  const whole = normalizeLines(text).trimEnd();
  const isMarkdown = /(?:\.md[cx]?|\.markdown|(?:^|\/)\.\w*rules)$/i.test(path);
  const source = trimLines(isMarkdown ? withoutMetadata(path, whole) : whole);
  const content = isMarkdown ? trimLines(yield* withoutComments(source)) : source;
  const firstLine = lineAt(whole, whole.length - source.length);
  return { path, slot, content, source, firstLine, copies: [], imports: new Map(), imported: false, pointer: false };
}

export function docsIn(files: readonly GatheredFile[], slot: Slot): Doc[] {
  return files
    .filter((file) => file.slot === slot && file.content && !file.pointer)
    .map(({ path, content, copies }) => ({ path, content, copies }));
}

/** The path of a checklist among the files, if it and any others ask for nothing. */
export function emptyChecklistIn(files: readonly GatheredFile[]): string | undefined {
  const checklists = files.filter(({ slot }) => slot === "heartbeat");
  return checklists.some(({ content }) => content) ? undefined : checklists[0]?.path;
}
