import { join, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { Work } from "../engine/work.ts";
import { ABSENT, type Footprint } from "./disk.ts";
import { CatalogError, fault } from "./fault.ts";
import { type Catalog, footprintsOf, type Load, type LoadOptions, loadCatalog } from "./load.ts";
import { createWatcher } from "./watch.ts";

export interface LiveOptions extends LoadOptions {
  /** Load edits while running. */
  watch?: boolean;
  /** Called with each new revision, and with each new reason for keeping the old one. */
  onReload?(result: Catalog | CatalogError): void;
}

/** The last good catalog. */
export interface LiveCatalog {
  readonly current: Catalog;
  readonly lastError: CatalogError | undefined;
  /** Reads every file again. */
  reload(): Promise<void>;
  close(): void;
}

/** Gathers the events of one save. */
const GATHER_MS = 30;
/** How long a new catalog must stay the same before it is served. */
const QUIET_MS = 250;
/** A workspace that is never quiet must still load in the end. */
const PATIENCE_MS = 1200;

export async function openCatalog(
  options: LiveOptions,
  run: <T>(work: Work<T>) => T | Promise<T>,
): Promise<LiveCatalog> {
  let load = await run(loadCatalog(options));
  if (load.result instanceof CatalogError) throw load.result;
  let current = load.result;
  let lastError: CatalogError | undefined;
  let served = load;
  let queue = Promise.resolve();
  let queued = false;
  let closed = false;

  /** What a load finds may be half written, the first of several edits, or read across a swap. A second load tells. */
  async function settle(afresh: boolean): Promise<void> {
    const start = performance.now();
    let known: Catalog | CatalogError = lastError ?? current;
    load = await run(loadCatalog(options, afresh ? undefined : load));
    for (let looks = 0; !isSame(load.result, known); looks++) {
      if (closed || (looks > 0 && performance.now() - start > PATIENCE_MS)) return;
      known = load.result;
      await sleep(QUIET_MS);
      load = await run(loadCatalog(options, load));
    }
  }

  async function refresh(afresh: boolean): Promise<void> {
    await settle(afresh);
    if (closed) return;
    const emptied = afresh || load.result instanceof CatalogError ? undefined : findEmptied(served, load, options);
    accept(
      emptied
        ? fault(
            emptied,
            1,
            "has become empty of prompt files; if that is meant, send the server SIGHUP, or call the library's reload()",
          )
        : load.result,
    );
    if (watcher) await run(watcher.follow(footprintsOf(load)));
  }

  function accept(result: Catalog | CatalogError): void {
    const isNews = !isSame(result, lastError ?? current);
    if (result instanceof CatalogError) lastError = result;
    else {
      lastError = undefined;
      current = result;
      served = load;
    }
    if (isNews) options.onReload?.(result);
  }

  function enqueue(task: () => Promise<void>): Promise<void> {
    queue = queue.then(task).catch((error: Error) => accept(fault(options.templates ?? "", 1, error.message)));
    return queue;
  }

  function onChange(): void {
    if (queued) return;
    queued = true;
    void enqueue(async () => {
      await sleep(GATHER_MS);
      queued = false;
      await refresh(false);
    });
  }

  const watcher = options.watch && options.templates !== undefined ? createWatcher(onChange) : undefined;
  if (watcher) await run(watcher.follow(footprintsOf(load)));

  return {
    get current() {
      return current;
    },
    get lastError() {
      return lastError;
    },
    reload: () => enqueue(() => refresh(true)),
    close() {
      closed = true;
      watcher?.close();
    },
  };
}

function isSame(a: Catalog | CatalogError, b: Catalog | CatalogError): boolean {
  return a instanceof CatalogError
    ? b instanceof CatalogError && a.message === b.message
    : !(b instanceof CatalogError) && a.revision === b.revision;
}

/**
 * An emptied catalog, agent folder or workspace is valid, but far more often it is a deploy under way or a volume that
 * is not mounted.
 */
function findEmptied(before: Load, after: Load, { templates }: LoadOptions): string | undefined {
  if (
    templates !== undefined &&
    holdsFiles(footprintsOf(before), templates) &&
    !holdsFiles(footprintsOf(after), templates)
  )
    return templates;
  for (const [id, { footprint }] of after.agents) {
    const old = before.agents.get(id)?.footprint;
    if (!old || old === footprint) continue;
    const emptied = footprint.roots.values().find((root) => holdsFiles([old], root) && !holdsFiles([footprint], root));
    if (emptied) return emptied;
  }
  return undefined;
}

function holdsFiles(footprints: readonly Footprint[], folder: string): boolean {
  const inside = join(resolve(folder), "/");
  return footprints.some(({ stamps }) =>
    stamps
      .entries()
      .some(([path, stamp]) => stamp !== ABSENT && /\.(?:md|yaml)$/i.test(path) && resolve(path).startsWith(inside)),
  );
}
