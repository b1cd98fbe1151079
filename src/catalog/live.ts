import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { Work } from "../engine/work.ts";
import { ABSENT, UNSETTLED } from "./disk.ts";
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

const QUIET_MS = 150;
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
  let hadFiles = hasOperatorFiles(load, options);
  let queue = Promise.resolve();
  let queued = false;

  async function refresh(afresh: boolean): Promise<void> {
    const start = performance.now();
    load = await run(loadCatalog(options, afresh ? undefined : load));
    // Files that changed a moment ago may be half written, or the first of several.
    while (isUnsettled(load) && performance.now() - start < PATIENCE_MS) {
      await sleep(QUIET_MS, undefined, { ref: afresh });
      load = await run(loadCatalog(options, load));
    }
    const emptied = hadFiles && !hasOperatorFiles(load, options) && !afresh && !(load.result instanceof CatalogError);
    accept(
      emptied ? fault(options.templates ?? "", 1, "has become empty; if that is meant, send SIGHUP") : load.result,
    );
    if (watcher) await run(watcher.follow(footprintsOf(load)));
  }

  function accept(result: Catalog | CatalogError): void {
    const failed = result instanceof CatalogError;
    const isNews = failed
      ? result.message !== lastError?.message
      : lastError !== undefined || result.revision !== current.revision;
    lastError = failed ? result : undefined;
    if (!failed) {
      current = result;
      hadFiles = hasOperatorFiles(load, options);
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
      await sleep(QUIET_MS, undefined, { ref: false });
      queued = false;
      await refresh(false);
    });
  }

  let watcher = options.watch && options.templates !== undefined ? createWatcher(onChange) : undefined;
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
      watcher?.close();
      watcher = undefined;
    },
  };
}

function isUnsettled(load: Load): boolean {
  return footprintsOf(load).some(({ stamps }) => [...stamps.values()].includes(UNSETTLED));
}

/** An emptied folder is a valid catalog of the shipped agents alone, but far more often it is a deploy under way. */
function hasOperatorFiles(load: Load, { templates }: LoadOptions): boolean {
  if (templates === undefined) return false;
  const folder = join(templates, "/");
  return footprintsOf(load).some(({ stamps }) =>
    [...stamps].some(([path, stamp]) => path.startsWith(folder) && stamp !== ABSENT && /\.(?:md|yaml)$/i.test(path)),
  );
}
