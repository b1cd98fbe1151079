/** Wires the catalog, the stores and the memos together. */
import { type Built, build, resolve } from "../build/build.ts";
import { type Builder, createAssembler } from "../build/builder.ts";
import { pace } from "../build/pace.ts";
import { type Previewed, preview, type Rendered, render } from "../build/preview.ts";
import { reportUsage } from "../build/usage.ts";
import { loadPrices, type PriceOf } from "../cache/prices.ts";
import type { CatalogError } from "../catalog/fault.ts";
import { openCatalog } from "../catalog/live.ts";
import { type Caller, DEFAULT_TENANT, OPERATOR, seesAgent, tenantOf } from "../contract/caller.ts";
import type { StatsQuery, UsageRequest } from "../contract/requests.ts";
import type { BuildRequest, CatalogReply, ResolveReply, StatsReply } from "../contract/types.ts";
import type { Ledger } from "../stats/ledger.ts";
import { reportStats } from "../stats/report.ts";
import { encoding } from "../tokens/encoding.ts";
import { describeCatalog, listHeldBack } from "./catalog-reply.ts";
import { type SessionsService, serveSessions } from "./sessions.ts";
import { openStores } from "./stores.ts";
import { openTenants, type TenantOptions } from "./tenants.ts";

export interface ServiceOptions extends TenantOptions {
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
  ledgers: [tenant: string, Ledger][];
  /** The ids of the catalog's agents. */
  agents: Pick<ReadonlySet<string>, "has">;
  pins: number;
  evictions: number;
  reloads: { ok: number; failed: number };
  catalogFailing: boolean;
  heldBack: CatalogReply["heldBack"];
  degradedCalls: number;
}

/**
 * The product, for requests that are already validated. The library and the HTTP routes are two doors to it. A call without
 * a `caller` is the operator's.
 */
export interface Service {
  resolve(request: BuildRequest, caller?: Caller): Promise<ResolveReply>;
  build(request: BuildRequest, caller?: Caller): Promise<Built>;
  preview(request: BuildRequest, caller?: Caller): Promise<Previewed>;
  render(request: BuildRequest, caller?: Caller): Promise<Rendered>;
  reportUsage(request: UsageRequest, caller?: Caller): Promise<void>;
  sessions: SessionsService;
  stats(query?: StatsQuery, caller?: Caller): Promise<StatsReply>;
  catalog(caller?: Caller): CatalogReply;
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
  const stores = await openStores(options).catch((error) => {
    catalog.close();
    throw error;
  });
  const { sessions } = stores;
  const loadPricesOnce = (): Promise<PriceOf> => (prices ??= loadPrices());
  const shared = {
    ...assembler,
    catalog,
    sessions,
    retries: new Map(),
    clock,
    prices: loadPricesOnce,
    onDegraded: () => degradedCalls++,
  };
  const tenants = openTenants(shared, stores, options);
  const builderFor = (request: BuildRequest, caller: Caller): Builder =>
    tenants.builderFor(tenantOf(caller, request.tenant), caller);

  return {
    resolve: async (request, caller = OPERATOR) => resolve(request, caller, builderFor(request, caller)),
    preview: async (request, caller = OPERATOR) => preview(request, caller, builderFor(request, caller)),
    render: async (request, caller = OPERATOR) => render(request, caller, builderFor(request, caller)),
    reportUsage: (request, caller = OPERATOR) => reportUsage(request, caller, (it) => tenants.builderFor(it, caller)),
    sessions: serveSessions(sessions, tenants, clock),

    async build(request, caller = OPERATOR) {
      const builder = builderFor(request, caller);
      const built = await build(request, caller, builder);
      if (builder.tenant !== DEFAULT_TENANT) stores.roster?.note(builder.tenant);
      return built;
    },

    async stats({ agent, tenant: named } = {}, caller = OPERATOR) {
      const tenant = tenantOf(caller, named);
      const shown = (id: string): boolean => (agent ?? id) === id && seesAgent(caller, id);
      // A report that is waiting for the price list counts first.
      await prices;
      return {
        tenant: tenant === DEFAULT_TENANT ? null : tenant,
        tenants: caller.tenant === undefined ? await tenants.names() : [],
        ...reportStats(await tenants.readStats(tenant), shown, catalog.current),
      };
    },

    catalog: (caller = OPERATOR) => describeCatalog(catalog, caller, assembler.disabledTools),

    vitals: () => ({
      ledgers: tenants.ledgers(),
      agents: catalog.current.agents,
      ...sessions.usage(),
      reloads,
      catalogFailing: catalog.lastError !== undefined,
      heldBack: listHeldBack(catalog.current),
      degradedCalls,
    }),
    warm() {
      encoding();
      void loadPricesOnce();
    },
    reload: catalog.reload,

    async close() {
      catalog.close();
      await stores.close(tenants.close());
    },
  };
}
