/**
 * One reading may find a file half written, the first of several edits, or the middle of a `git checkout`. So a catalog
 * is read until readings agree. They are compared by the files' stamps: two checkouts can leave the same gap twice, but
 * not the same stamps.
 */
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { Suspicions } from "./blame.ts";
import { type Footprint, sameFiles, sameStamps } from "./disk.ts";
import type { Fault } from "./fault.ts";
import { footprintsOf, type Load } from "./load.ts";

/** The time between two readings. */
const QUIET_MS = 250;
/** A busy workspace is never quiet. Then it is enough that the prompt files have come to rest over so many readings. */
const WINDOW = 5;

export interface Settled {
  load: Load;
  /** The parts whose prompt files never came to rest. What was read of them must not be served. */
  restless: Suspicions;
}

/** Stands for the shared templates among the agents' ids, none of which is empty. */
const SHARED = "";

/** `patience` is the number of readings after which a restless part is given up on. */
export async function settle(
  first: Load,
  readAgain: (previous: Load) => Load | Promise<Load>,
  patience = WINDOW,
): Promise<Settled> {
  let load = first;
  /** For each of the last readings, the parts that differed from the reading before. */
  let window: string[][] = [];
  for (let readings = 1; ; readings++) {
    await sleep(QUIET_MS);
    const previous = load;
    load = await readAgain(previous);
    if (isUntouched(previous, load)) return { load, restless: faultsFor([], load) };

    const changed = changedParts(previous, load);
    window = [...window, changed].slice(-WINDOW);
    const changes = window.flat();
    // A part that changed once was edited. It needs one more reading, and is no fault.
    const restless = new Set(changes.filter((part, index) => changes.indexOf(part) !== index));
    if (readings >= (restless.size > 0 ? patience : WINDOW) && changed.every((part) => restless.has(part)))
      return { load, restless: faultsFor([...restless], load) };
  }
}

function isUntouched(before: Load, after: Load): boolean {
  const [old, now] = [footprintsOf(before), footprintsOf(after)];
  return old.length === now.length && now.every((footprint, index) => sameStamps(old[index] as Footprint, footprint));
}

function changedParts(before: Load, after: Load): string[] {
  const footprintOf = (load: Load, part: string): Footprint | undefined =>
    (part === SHARED ? load.shared : load.agents.get(part))?.footprint;
  return [...new Set([SHARED, ...before.agents.keys(), ...after.agents.keys()])].filter((part) => {
    const [old, now] = [footprintOf(before, part), footprintOf(after, part)];
    return !old || !now || !sameFiles(old, now);
  });
}

function faultsFor(parts: readonly string[], { root }: Load): Suspicions {
  const at = (file: string): Fault[] => [
    { file, line: 1, message: "keeps changing while it is read; it will load once it is left alone" },
  ];
  const agents = parts.filter((part) => part !== SHARED).sort();
  return {
    shared: parts.includes(SHARED) ? at(root) : [],
    byAgent: new Map(agents.map((id) => [id, at(join(root, "agents", id))])),
  };
}
