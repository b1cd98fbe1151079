/** Wires the catalog, the stores and the memos together. */
import { type Built, build, resolve } from "../build/build.ts";
import { type Builder, createAssembler } from "../build/builder.ts";
import { pace } from "../build/pace.ts";
import { type Previewed, preview, type Rendered, render } from "../build/preview.ts";
import { reportUsage } from "../build/usage.ts";
import { createForecaster } from "../cache/forecast.ts";
import { loadPrices, type PriceOf } from "../cache/prices.ts";
import { createReportReader } from "../cache/reports.ts";
import { createThreads } from "../cache/threads.ts";
import type { CatalogError } from "../catalog/fault.ts";
import { openCatalog } from "../catalog/live.ts";
import type { Catalog } from "../catalog/load.ts";
import type { UsageRequest } from "../contract/requests.ts";
import type { BuildRequest, CatalogReply, ResolveReply, StatsReply } from "../contract/types.ts";
import { createSessions, type Sessions } from "../sessions/operator.ts";
import type { Ledger } from "../stats/ledger.ts";
import { reportStats } from "../stats/report.ts";
import { encoding } from "../tokens/encoding.ts";
import { openStores, type StoreOptions } from "./stores.ts";

export interface ServiceOptions extends StoreOptions {
  /** A catalog folder to lay over the shipped one. */
  templates?: string;
  /** Load edits to that folder while running. */
  watch?: boolean;
  /** False skips `rules.yaml`, to see what a catalog renders whether or not it is right. */
  rules?: boolean;
  /** Tool names or capabilities that no run gets. */
  disableTools?: readonly string[];
  /** Milliseconds since the epoch, for the times in sessions and stats. It never reaches a prompt. */
  clock?: () => number;
  /** Called with each new revision, and with each new fault. An edit that brings both makes two calls. */
  onReload?(result: { revision: string } | CatalogError): void;
}

/** The state of one process. Metrics read it at each scrape, so that a request pays for none but its latency. */
export interface Vitals {
  ledger: Ledger;
  pins: number;
  evictions: number;
  reloads: { ok: number; failed: number };
  catalogFailing: boolean;
  heldBack: CatalogReply["heldBack"];
  degradedCalls: number;
}

/** The product, for requests that are already validated. The library and the HTTP routes are two doors to it. */
export interface Service {
  resolve(request: BuildRequest): Promise<ResolveReply>;
  build(request: BuildRequest): Promise<Built>;
  preview(request: BuildRequest): Promise<Previewed>;
  render(request: BuildRequest): Promise<Rendered>;
  reportUsage(request: UsageRequest): Promise<void>;
  sessions: Sessions;
  stats(agent: string | undefined): Promise<StatsReply>;
  catalog(): CatalogReply;
  vitals(): Vitals;
  /** Loads the tokenizer and the price list now, so that no call has to wait for them. */
  warm(): void;
  reload(): Promise<void>;
  close(): Promise<void>;
}

export async function createService(options: ServiceOptions = {}): Promise<Service> {
  const { clock = Date.now } = options;
  const assembler = createAssembler(options.disableTools);
  const reloads = { ok: 0, failed: 0 };
  let degradedCalls = 0;
  let prices: Promise<PriceOf> | undefined;

  const onReload: ServiceOptions["onReload"] = (result) => {
    reloads["revision" in result ? "ok" : "failed"]++;
    options.onReload?.(result);
  };
  const catalog = await openCatalog({ ...options, onReload, createMeter: assembler.createMeter }, pace);
  const stores = await openStores(options, clock()).catch((error) => {
    catalog.close();
    throw error;
  });
  const { sessions, stats } = stores;
  const builder: Builder = {
    ...assembler,
    catalog,
    sessions,
    stats,
    clock,
    forecast: createForecaster(stats.evidence),
    readReport: createReportReader(stats.evidence),
    threads: createThreads(),
    prices: () => (prices ??= loadPrices()),
    onDegraded: () => degradedCalls++,
  };

  return {
    resolve: (request) => resolve(request, builder),
    build: (request) => build(request, builder),
    preview: (request) => preview(request, builder),
    render: (request) => render(request, builder),
    reportUsage: (request) => reportUsage(request, builder),
    sessions: createSessions(sessions, clock),

    async stats(agent) {
      // A report that is waiting for the price list counts first.
      await prices;
      return reportStats(await stats.read(), agent, catalog.current.templates.models);
    },

    catalog() {
      const { revision, agents, templates } = catalog.current;
      return {
        revision,
        agents: [...agents.keys()],
        variants: [...templates.models.variants],
        roles: [...templates.roles.keys()],
        disabledTools: [...assembler.disabledTools],
        warnings: [...agents.values()].flatMap((agent) => agent.warnings),
        heldBack: listHeldBack(catalog.current),
        lastError: catalog.lastError?.message ?? null,
      };
    },

    vitals: () => ({
      ledger: stats.own,
      ...sessions.usage(),
      reloads,
      catalogFailing: catalog.lastError !== undefined,
      heldBack: listHeldBack(catalog.current),
      degradedCalls,
    }),
    warm() {
      encoding();
      void builder.prices();
    },
    reload: catalog.reload,

    async close() {
      catalog.close();
      await stores.close();
    },
  };
}

function listHeldBack({ heldBack, agents }: Catalog): CatalogReply["heldBack"] {
  return [...heldBack].map(([agent, { faults }]) => ({
    agent,
    serving: agents.has(agent) ? "last-good" : "nothing",
    faults: faults.map(({ file, line, message }) => ({ file, line, message })),
  }));
}
