import { setTimeout as sleep } from "node:timers/promises";
import { fingerprint } from "../engine/digest.ts";
import type { Work } from "../engine/work.ts";
import { allFaults, blame, noSuspicions } from "./blame.ts";
import { compose, identityOf, type Served } from "./compose.ts";
import { hasMoved, isStale } from "./disk.ts";
import { CatalogError, fault } from "./fault.ts";
import {
  agentOutcome,
  type Catalog,
  contentOf,
  faultsIn,
  footprintsOf,
  type Load,
  type LoadOptions,
  loadCatalog,
} from "./load.ts";
import { findLosses } from "./losses.ts";
import { type Settled, settle } from "./settle.ts";
import { createWatcher } from "./watch.ts";

export interface LiveOptions extends LoadOptions {
  /** Load edits while running. */
  watch?: boolean;
  /** Called with each new revision, and with each new fault. An edit that brings both makes two calls. */
  onReload?(result: Catalog | CatalogError): void;
}

/** The last good shared templates, with the last good version of each agent. */
export interface LiveCatalog {
  readonly current: Catalog;
  /** Why `current` is not all that is on disk. */
  readonly lastError: CatalogError | undefined;
  /** Reads every file again. */
  reload(): Promise<void>;
  close(): void;
}

type Run = <T>(work: Work<T>) => T | Promise<T>;

/** Gathers the events of one save. */
const GATHER_MS = 30;
/** A start has no last good version to serve, so it waits this many readings for files that keep changing. */
const START_PATIENCE = 20;

/** Rejects with a `CatalogError` if the shared templates have a fault, or none of the operator's agents is sound. */
export async function openCatalog(options: LiveOptions, run: Run): Promise<LiveCatalog> {
  let closed = false;
  // Once it is closed, reading nothing anew makes a `settle` that is under way end.
  const read = (previous?: Load): Load | Promise<Load> =>
    closed && previous ? previous : run(loadCatalog(options, previous));

  const first = await read();
  let latest = (await run(needsSecondLook(first, options))) ? await settle(first, read, START_PATIENCE) : asItIs(first);
  let served = await run(composeFirst(latest));
  let lastError = errorOf(served.catalog);
  let queue = Promise.resolve();
  let queued = false;

  /** `meant` is the operator's word that what is on disk is as they want it. */
  async function refresh(meant: boolean): Promise<void> {
    const found = await read(meant ? undefined : latest.load);
    const isKnown = !isRestless(latest) && summaryOf(found) === summaryOf(latest.load);
    latest = isKnown ? asItIs(found) : await settle(found, read);
    const { load, restless } = latest;
    const losses = meant ? noSuspicions() : findLosses(served, load);
    const faults = blame(load, {
      shared: restless.shared.length > 0 ? restless.shared : losses.shared,
      byAgent: new Map([...losses.byAgent, ...restless.byAgent]),
    });
    const result = await run(compose(load, faults, served));
    if (closed) return;
    accept(result);
    await watchLatest();
  }

  function accept(result: Served | CatalogError): void {
    const before = { catalog: served.catalog, error: lastError };
    if (result instanceof CatalogError) lastError = result;
    else {
      served = result;
      lastError = errorOf(result.catalog);
      if (hasAdvanced(before.catalog, before.error, result.catalog)) options.onReload?.(result.catalog);
    }
    const known = new Set(before.error?.message.split("\n"));
    if (lastError?.message.split("\n").some((line) => !known.has(line))) options.onReload?.(lastError);
  }

  function enqueue(task: () => Promise<void>): Promise<void> {
    queue = queue.then(task).catch((error: Error) => accept(fault(options.templates ?? "", 1, error.message)));
    return queue;
  }

  function onChange(): void {
    if (queued || closed) return;
    queued = true;
    void enqueue(async () => {
      await sleep(GATHER_MS);
      queued = false;
      await refresh(false);
    });
  }

  async function watchLatest(): Promise<void> {
    if (!watcher) return;
    await run(watcher.follow(footprintsOf(latest.load)));
    // Coming to rest raises no event.
    if (isRestless(latest)) onChange();
  }

  const watcher = options.watch && options.templates !== undefined ? createWatcher(onChange) : undefined;
  await watchLatest();

  return {
    get current() {
      return served.catalog;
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

/** A process that stays, and so watches, also takes the time to look again at files that were written a moment ago. */
function* needsSecondLook(load: Load, { watch }: LiveOptions): Work<boolean> {
  for (const footprint of footprintsOf(load)) if (yield* (watch ? isStale : hasMoved)(footprint)) return true;
  return false;
}

/** A process that could serve only the shipped samples would pass for a good deploy. */
function* composeFirst({ load, restless }: Settled): Work<Served> {
  const faults = blame(load, restless);
  const served = yield* compose(load, faults);
  if (served instanceof CatalogError) throw served;
  const own = [...(contentOf(load.listing.outcome)?.own ?? []), ...faults.byAgent.keys()];
  if (own.length > 0 && own.every((id) => faults.byAgent.has(id))) throw new CatalogError(allFaults(faults));
  return served;
}

function asItIs(load: Load): Settled {
  return { load, restless: noSuspicions() };
}

function isRestless({ restless }: Settled): boolean {
  return allFaults(restless).length > 0;
}

/** The same for two readings that would serve the same prompts and show the same faults. */
function summaryOf(load: Load): string {
  const agents = [...load.agents].map(([id, unit]) => {
    const outcome = agentOutcome(load, unit);
    const agent = contentOf(outcome);
    return agent ? [identityOf(agent), contentOf(unit.outcome)?.settings.value.rollout] : [id, faultsIn(outcome)];
  });
  return fingerprint([contentOf(load.shared.outcome)?.templates.hash ?? faultsIn(load.shared.outcome), agents]);
}

function errorOf({ heldBack }: Catalog): CatalogError | undefined {
  return heldBack.size > 0 ? new CatalogError([...heldBack.values()].flatMap(({ faults }) => faults)) : undefined;
}

/** Something new is served, or something that was refused no longer is. */
function hasAdvanced(before: Catalog, errorBefore: CatalogError | undefined, after: Catalog): boolean {
  const isMended = errorBefore?.faults.some(({ agent }) => agent === undefined || !after.heldBack.has(agent));
  return before.revision !== after.revision || Boolean(isMended);
}
