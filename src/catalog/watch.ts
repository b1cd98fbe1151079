/**
 * Notices that a catalog may have changed. File events are quick but get lost: on network volumes, past the kernel's
 * limit, or when a link above the folder is swapped. So a slow sweep over the files' stamps runs beside them, with a
 * fixed amount of work each time, and a small catalog is covered by the sweep alone.
 */
import { type FSWatcher, watch } from "node:fs";
import type { Work } from "../engine/work.ts";
import { type Footprint, hasChanged } from "./disk.ts";

const SWEEP_MS = 500;
const STAMPS_PER_SWEEP = 400;

export interface Watcher {
  /** The first footprint is looked at in every sweep: it holds the catalog's own folder. */
  follow(footprints: readonly Footprint[]): Work<void>;
  close(): void;
}

export function createWatcher(onChange: () => void): Watcher {
  const watchers = new Map<Footprint, FSWatcher[]>();
  let followed: readonly Footprint[] = [];
  let closed = false;

  function* everyStamp(): Generator<[string, string]> {
    for (const { stamps } of followed.slice(1)) yield* stamps;
  }
  let sweep = everyStamp();
  const timer = setInterval(() => {
    const due = [...(followed[0]?.stamps ?? [])];
    for (let count = 0; count < STAMPS_PER_SWEEP; count++) {
      const next = sweep.next();
      if (next.done) {
        sweep = everyStamp();
        break;
      }
      due.push(next.value);
    }
    if (due.some(([path, stamp]) => hasChanged(path, stamp))) onChange();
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
      followed = footprints;
      sweep = everyStamp();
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
        for (const [path, stamp] of footprint.stamps) if (hasChanged(path, stamp)) onChange();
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
