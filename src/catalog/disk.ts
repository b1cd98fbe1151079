/** All reading of a catalog goes through here, and leaves a footprint by which a later edit can be noticed. */
import { type Dirent, readdirSync, readFileSync, realpathSync, type Stats, statSync } from "node:fs";
import { basename } from "node:path";
import { decodeText, NOT_TEXT } from "../contract/utf8.ts";
import { agentSlot } from "../engine/files/paths.ts";
import { byCodePoint } from "../engine/text.ts";
import type { Work } from "../engine/work.ts";
import { fault } from "./fault.ts";

export interface Footprint {
  /** By the path as it was asked for, not as links resolved it, so that a swapped link shows as a change. */
  stamps: Map<string, string>;
  /** The files whose text was read. */
  files: Map<string, { stamp: string; size: number }>;
  /** What was of use in each folder that was listed, once for each listing. */
  listings: Map<string, Listing[]>;
  /** The folders where an edit must be seen at once. */
  folders: Set<string>;
  /** The folders that all else is read from. A link above one can be swapped without any event in it. */
  roots: Set<string>;
}

interface Listing {
  /** Whether a plain file of this name would be used. Folders and links always count. */
  isUsed(name: string): boolean;
  names: string;
}

const LARGEST_FILE = 4 * 2 ** 20;
const SETTLE_MS = 50;
/** Starts the stamp of something that changed a moment ago, and could change again within one tick of the file system's clock. */
const UNSETTLED = "unsettled:";
const ABSENT = "absent";

export function createFootprint(): Footprint {
  return { stamps: new Map(), files: new Map(), listings: new Map(), folders: new Set(), roots: new Set() };
}

function statOf(path: string): Stats | undefined {
  try {
    return statSync(path, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

/** With the inode's change time, which moves even when a writer keeps the size and puts back the modified time. */
function stampOf(stats: Stats | undefined): string {
  return stats ? `${stats.ino}:${stats.size}:${stats.ctimeMs}` : ABSENT;
}

export function hasChanged(path: string, stamp: string): boolean {
  return stampOf(statOf(path)) !== stamp;
}

/** Whether anything that was touched has changed since, or was too new to tell. */
export function isStale(footprint: Footprint): Work<boolean> {
  return someStamp(footprint, hasChanged);
}

/** Whether anything that was touched is known to have changed since. */
export function hasMoved(footprint: Footprint): Work<boolean> {
  return someStamp(footprint, (path, stamp) => hasChanged(path, bare(stamp)));
}

function* someStamp({ stamps }: Footprint, test: (path: string, stamp: string) => boolean): Work<boolean> {
  let count = 0;
  for (const [path, stamp] of stamps) {
    if (test(path, stamp)) return true;
    if (++count % 64 === 0) yield;
  }
  return false;
}

function bare(stamp: string): string {
  return stamp.replace(UNSETTLED, "");
}

/** Nothing that two readings touched has changed between them. */
export function sameStamps({ stamps: a }: Footprint, { stamps: b }: Footprint): boolean {
  if (a === b) return true;
  return a.size === b.size && a.entries().every(([path, stamp]) => bare(stamp) === bare(b.get(path) ?? ""));
}

/** Two readings took the same prompt files, and none has changed between them. Notes are not compared. */
export function sameFiles({ files: a }: Footprint, { files: b }: Footprint): boolean {
  if (a === b) return true;
  return [...a.keys(), ...b.keys()].every((path) => a.get(path)?.stamp === b.get(path)?.stamp || isNotes(path));
}

/** The files that an agent writes itself as it works: its memory and its heartbeat's checklist. */
export function isNotes(path: string): boolean {
  const slot = agentSlot(basename(path));
  return slot === "private" || slot === "heartbeat";
}

/** Follows links. Undefined if nothing is there. */
export function look(footprint: Footprint, path: string): Stats | undefined {
  const stats = statOf(path);
  if (!footprint.stamps.has(path)) footprint.stamps.set(path, newStamp(stats));
  return stats;
}

function newStamp(stats: Stats | undefined): string {
  const fresh = stats && Math.abs(Date.now() - stats.ctimeMs) < SETTLE_MS;
  return (fresh ? UNSETTLED : "") + stampOf(stats);
}

/** Sorted by name, without the plain files that `isUsed` turns down, and empty if there is no such folder. */
export function listFolder(
  footprint: Footprint,
  path: string,
  { watch = true, isUsed = () => true }: { watch?: boolean; isUsed?: Listing["isUsed"] } = {},
): Dirent[] {
  if (!look(footprint, path)?.isDirectory()) return [];
  if (watch) footprint.folders.add(path);
  const entries = usedAmong(
    orFault(path, () => readdirSync(path, { withFileTypes: true })),
    isUsed,
  );
  footprint.listings.getOrInsert(path, []).push({ isUsed, names: namesOf(entries) });
  return entries;
}

function usedAmong(entries: readonly Dirent[], isUsed: Listing["isUsed"]): Dirent[] {
  return entries.filter((it) => !it.isFile() || isUsed(it.name)).sort((a, b) => byCodePoint(a.name, b.name));
}

function namesOf(entries: readonly Dirent[]): string {
  return entries.map((it) => `${it.name}/${Number(it.isDirectory())}${Number(it.isFile())}`).join("/");
}

/**
 * For a path whose stamp has changed: its new stamp, if it is still the same folder and nothing that is used has come
 * or gone in it. Otherwise undefined.
 */
export function stampIfListsTheSame({ stamps, listings }: Footprint, path: string): string | undefined {
  const stats = statOf(path);
  if (!stats?.isDirectory() || !bare(stamps.get(path) ?? "").startsWith(`${stats.ino}:`)) return undefined;
  const before = listings.get(path);
  if (!before) return newStamp(stats);
  try {
    const entries = readdirSync(path, { withFileTypes: true });
    const isSame = before.every(({ isUsed, names }) => namesOf(usedAmong(entries, isUsed)) === names);
    return isSame ? newStamp(stats) : undefined;
  } catch {
    return undefined;
  }
}

export function readText(footprint: Footprint, path: string): string {
  const stats = look(footprint, path);
  if (!stats?.isFile()) throw fault(path, 1, "is not a file");
  footprint.files.set(path, { stamp: stampOf(stats), size: stats.size });
  if (stats.size > LARGEST_FILE) throw fault(path, 1, `is larger than ${LARGEST_FILE / 2 ** 20} MiB`);
  const text = decodeText(orFault(path, () => readFileSync(path)));
  if (text === undefined) throw fault(path, 1, NOT_TEXT);
  return text;
}

export function realPath(path: string): string {
  return orFault(path, () => realpathSync.native(path));
}

function orFault<T>(path: string, action: () => T): T {
  try {
    return action();
  } catch (error) {
    throw fault(path, 1, `cannot be read (${(error as NodeJS.ErrnoException).code})`);
  }
}
