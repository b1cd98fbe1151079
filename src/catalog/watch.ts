/**
 * Notices that a catalog may have changed. File events are quick but get lost: on network volumes, past the kernel's
 * limit, or when a link above the folder is swapped. So a slow sweep over the files' stamps runs beside them, with a
 * fixed amount of work each time, and a small catalog is covered by the sweep alone.
 */
import { type FSWatcher, watch } from "node:fs";
import type { Work } from "../engine/work.ts";
import { type Footprint, hasChanged, isStale } from "./disk.ts";

const SWEEP_MS = 500;
const STAMPS_PER_SWEEP = 400;

export interface Watcher {
  /** The first footprint is looked at in every sweep: it holds the catalog's own folder. */
  follow(footprints: readonly Footprint[]): Work<void>;
  close(): void;
}

type Stamp = [path: string, stamp: string];

export function createWatcher(onChange: () => void): Watcher {
  const watchers = new Map<Footprint, FSWatcher[]>();
  let nextDue = sweepOf([]);
  let closed = false;

  const timer = setInterval(() => {
    if (nextDue().some(([path, stamp]) => hasChanged(path, stamp))) onChange();
  }, SWEEP_MS).unref();

  function watchFolder(folder: string, { stamps }: Footprint): FSWatcher[] {
    try {
      // A busy workspace writes to files that no prompt reads; only a new or vanished name among those may matter.
      const watcher = watch(folder, { persistent: false }, (event, name) => {
        if (event === "rename" || stamps.has(`${folder}/${name}`) || /\.md$/i.test(name ?? "")) onChange();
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
        if (yield* isStale(footprint)) onChange();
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
    for (const { roots, stamps } of others) for (const root of roots) yield [root, stamps.get(root) ?? ""];
  });
  const nextStamps = inRotation(function* () {
    for (const { stamps } of others) yield* stamps;
  });
  return () => [...(first?.stamps ?? []), ...nextRoots(), ...nextStamps()];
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
