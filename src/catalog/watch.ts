/**
 * Notices that a catalog may have changed. File events are quick but get lost: on network volumes, past the kernel's
 * limit, or when a link above the folder is swapped. So a slow sweep over the files' stamps runs beside them, with a
 * fixed amount of work each time, and a small catalog is covered by the sweep alone.
 */
import { type FSWatcher, watch } from "node:fs";
import type { Work } from "../engine/work.ts";
import { entryMatters, pathMatters } from "./changes.ts";
import type { Footprint } from "./disk.ts";

const SWEEP_MS = 500;
const STAMPS_PER_SWEEP = 400;

export interface Watcher {
  /** The first footprint is looked at in every sweep: it holds the catalog's own folder. */
  follow(footprints: readonly Footprint[]): Work<void>;
  close(): void;
}

type Stamp = [footprint: Footprint, path: string];

export function createWatcher(onChange: () => void): Watcher {
  const watchers = new Map<Footprint, FSWatcher[]>();
  let nextDue = sweepOf([]);
  let closed = false;

  const timer = setInterval(() => {
    if (nextDue().some(([footprint, path]) => pathMatters(footprint, path))) onChange();
  }, SWEEP_MS).unref();

  function watchFolder(folder: string, footprint: Footprint): FSWatcher[] {
    try {
      const watcher = watch(folder, { persistent: false }, (event, name) => {
        if (name === null || entryMatters(footprint, folder, name, event)) onChange();
      });
      return [watcher.on("error", () => watcher.close())];
    } catch {
      return [];
    }
  }

  function release(keep: ReadonlySet<Footprint>): void {
    for (const [footprint, own] of watchers) {
      if (keep.has(footprint)) continue;
      for (const watcher of own) watcher.close();
      watchers.delete(footprint);
    }
  }

  return {
    *follow(footprints) {
      nextDue = sweepOf(footprints);
      for (const footprint of footprints) {
        if (watchers.has(footprint)) continue;
        const own: FSWatcher[] = [];
        watchers.set(footprint, own);
        for (const folder of footprint.folders) {
          if (closed) return;
          own.push(...watchFolder(folder, footprint));
          yield;
        }
        // An edit between the read and the watch has raised no event.
        for (const [index, path] of [...footprint.stamps.keys()].entries()) {
          if (pathMatters(footprint, path)) {
            onChange();
            break;
          }
          if (index % 64 === 0) yield;
        }
      }
      release(new Set(footprints));
    },
    close() {
      closed = true;
      clearInterval(timer);
      release(new Set());
    },
  };
}

/** Roots have a rotation of their own, so that a swap does not wait its turn behind thousands of files. */
function sweepOf([first, ...others]: readonly Footprint[]): () => Stamp[] {
  const nextRoots = inRotation(function* () {
    for (const footprint of others) for (const root of footprint.roots) yield [footprint, root];
  });
  const nextStamps = inRotation(function* () {
    for (const footprint of others) yield* stampsOf(footprint);
  });
  return () => [...(first ? stampsOf(first) : []), ...nextRoots(), ...nextStamps()];
}

function* stampsOf(footprint: Footprint): Generator<Stamp, void> {
  for (const path of footprint.stamps.keys()) yield [footprint, path];
}

/** Gives the next share of a list at each call, and starts again after the last. */
function inRotation(list: () => Generator<Stamp, void>): () => Stamp[] {
  let rest = list();
  return () => {
    const share: Stamp[] = [];
    while (share.length < STAMPS_PER_SWEEP) {
      const next = rest.next();
      if (next.done) {
        rest = list();
        break;
      }
      share.push(next.value);
    }
    return share;
  };
}
