/** What a process keeps for each tenant: its stats, and all that it has learnt of the provider's cache from its calls. */
import type { Builder } from "../build/builder.ts";
import { createForecaster } from "../cache/forecast.ts";
import { createReportReader } from "../cache/reports.ts";
import { createThreads } from "../cache/threads.ts";
import { type Caller, DEFAULT_TENANT } from "../contract/caller.ts";
import { fieldError } from "../contract/error.ts";
import { DEFAULTS } from "../contract/limits.ts";
import type { Ledger } from "../stats/ledger.ts";
import type { StatsStore } from "../stats/store.ts";
import type { StoreOptions, Stores } from "./stores.ts";

export interface TenantOptions extends StoreOptions {
  /** How many named tenants may be in use at once. */
  maxTenants?: number;
}

export interface Tenants {
  /** Refuses a new tenant if there is no room for one. */
  builderFor(tenant: string, caller: Caller): Builder;
  /** It takes no room for a tenant that this process has not served. */
  readStats(tenant: string): ReturnType<StatsStore["read"]>;
  /** The named tenants that any replica has built for, in order. */
  names(): Promise<string[]>;
  /** What this process has counted. */
  ledgers(): [tenant: string, Ledger][];
  close(): Promise<void>;
}

export type SharedParts = Omit<Builder, "tenant" | "stats" | "forecast" | "readReport" | "threads" | "usedPrefixes">;

/** How many conversations' last calls are remembered, to tell what the provider's cache holds. */
const CONVERSATIONS = { ofDefault: 50_000, ofNamed: 5000 };

export function openTenants(shared: SharedParts, stores: Stores, options: TenantOptions): Tenants {
  const { maxTenants = DEFAULTS.maxTenants, pinTtlSeconds = DEFAULTS.pinTtlSeconds } = options;
  const { clock } = shared;
  const ofDefault = createBuilder(DEFAULT_TENANT, CONVERSATIONS.ofDefault);
  const named = new Map<string, { builder: Builder; usedAt: number }>();
  const all = (): Builder[] => [ofDefault, ...named.values().map(({ builder }) => builder)];

  function createBuilder(tenant: string, conversations: number): Builder {
    const stats = stores.openStats(tenant, clock());
    return {
      ...shared,
      tenant,
      stats,
      usedPrefixes: new WeakSet(),
      forecast: createForecaster(stats.evidence, conversations),
      readReport: createReportReader(stats.evidence, conversations),
      threads: createThreads(conversations),
    };
  }

  /** A tenant gives way only once all its pins have expired. */
  function dropIdle(): void {
    for (const [tenant, { builder, usedAt }] of named) {
      if (clock() - usedAt <= pinTtlSeconds * 1000) continue;
      named.delete(tenant);
      void builder.stats.close();
    }
  }

  function admit(tenant: string, caller: Caller): { builder: Builder; usedAt: number } {
    if (named.size >= maxTenants) dropIdle();
    // The access file bounds the tenants that have a token, so they always get in.
    if (named.size >= maxTenants && caller.tenant === undefined)
      throw fieldError(
        "tenant",
        `${maxTenants} others are in use, which is all that --max-tenants allows`,
        "limit-exceeded",
      );
    return { builder: createBuilder(tenant, CONVERSATIONS.ofNamed), usedAt: 0 };
  }

  return {
    builderFor(tenant, caller) {
      if (tenant === DEFAULT_TENANT) return ofDefault;
      const entry = named.get(tenant) ?? named.getOrInsert(tenant, admit(tenant, caller));
      entry.usedAt = clock();
      return entry.builder;
    },

    readStats(tenant) {
      const builder = tenant === DEFAULT_TENANT ? ofDefault : named.get(tenant)?.builder;
      if (builder) return builder.stats.read();
      const stats = stores.openStats(tenant, clock());
      return stats.read().finally(() => void stats.close());
    },

    async names() {
      const own = [...named].flatMap(([tenant, { builder }]) => (builder.stats.own.agents.size > 0 ? tenant : []));
      return [...new Set([...own, ...((await stores.roster?.list()) ?? [])])].sort();
    },

    ledgers: () => all().map(({ tenant, stats }) => [tenant, stats.own]),
    close: async () => void (await Promise.all(all().map(({ stats }) => stats.close()))),
  };
}
