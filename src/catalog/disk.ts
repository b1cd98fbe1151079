/** All reading of a catalog goes through here, and leaves a footprint by which a later edit can be noticed. */
import { type Dirent, readdirSync, readFileSync, realpathSync, type Stats, statSync } from "node:fs";
import { decodeText, NOT_TEXT } from "../contract/utf8.ts";
import { byCodePoint } from "../engine/text.ts";
import type { Work } from "../engine/work.ts";
import { fault } from "./fault.ts";

export interface Footprint {
  /** By the path as it was asked for, not as links resolved it, so that a swapped link shows as a change. */
  stamps: Map<string, string>;
  /** The folders where an edit must be seen at once. */
  folders: Set<string>;
  /** The folders that all else is read from. A link above one can be swapped without any event in it. */
  roots: Set<string>;
}

const LARGEST_FILE = 4 * 2 ** 20;
const SETTLE_MS = 50;
/** The stamp of something that changed a moment ago, and could change again within one tick of the file system's clock. */
const UNSETTLED = "unsettled";
export const ABSENT = "absent";

export function createFootprint(): Footprint {
  return { stamps: new Map(), folders: new Set(), roots: new Set() };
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

export function* isStale({ stamps }: Footprint): Work<boolean> {
  let count = 0;
  for (const [path, stamp] of stamps) {
    if (hasChanged(path, stamp)) return true;
    if (++count % 64 === 0) yield;
  }
  return false;
}

/** Follows links. Undefined if nothing is there. */
export function look(footprint: Footprint, path: string): Stats | undefined {
  const stats = statOf(path);
  const fresh = stats && Math.abs(Date.now() - stats.ctimeMs) < SETTLE_MS;
  if (!footprint.stamps.has(path)) footprint.stamps.set(path, fresh ? UNSETTLED : stampOf(stats));
  return stats;
}

/** Sorted by name, and empty if there is no such folder. */
export function listFolder(footprint: Footprint, path: string, watch = true): Dirent[] {
  if (!look(footprint, path)?.isDirectory()) return [];
  if (watch) footprint.folders.add(path);
  return orFault(path, () => readdirSync(path, { withFileTypes: true })).sort((a, b) => byCodePoint(a.name, b.name));
}

export function readText(footprint: Footprint, path: string): string {
  const stats = look(footprint, path);
  if (!stats?.isFile()) throw fault(path, 1, "is not a file");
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
