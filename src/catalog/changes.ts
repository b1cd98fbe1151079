/**
 * Tells the changes on disk that may alter a prompt from all the others. A workspace gets new logs and build output all
 * day, and searching it again for each would keep a core busy.
 */
import { lstatSync } from "node:fs";
import { basename } from "node:path";
import { type Footprint, hasChanged, stampIfListsTheSame } from "./disk.ts";

/** A folder is listed again only after this many times as long as its last listing took. */
const REST = 200;

/** The folders that have changed in nothing that is used, with their stamps since then. */
const excused = new WeakMap<Footprint, Map<string, { stamp: string; restsUntil: number }>>();

/** Whether a path that was read or listed has changed in a way that calls for a new reading. */
export function pathMatters(footprint: Footprint, path: string): boolean {
  const known = excused.get(footprint)?.get(path);
  if (!hasChanged(path, known?.stamp ?? footprint.stamps.get(path) ?? "")) return false;
  const start = performance.now();
  if (known && start < known.restsUntil) return false;
  const stamp = stampIfListsTheSame(footprint, path);
  if (stamp === undefined) return true;
  const restsUntil = start + REST * (performance.now() - start);
  excused.getOrInsert(footprint, new Map()).set(path, { stamp, restsUntil });
  return false;
}

/** The same for an event in a watched folder. What this lets pass in error, `pathMatters` finds later. */
export function entryMatters({ stamps, listings }: Footprint, folder: string, name: string, event: string): boolean {
  const path = `${folder}/${name}`;
  if (stamps.has(path)) return true;
  if (event !== "rename") return false;
  // A folder that is itself moved or removed gets an event of its own name.
  if (name === basename(folder) || listings.get(folder)?.some(({ isUsed }) => isUsed(name))) return true;
  try {
    return !lstatSync(path).isFile();
  } catch {
    return false;
  }
}
