/** In Redis each tenant has pools of its own. They bound its sessions, and are the index by which those are listed. */
import type { Redis } from "../../redis/connection.ts";
import { finishAll } from "../../redis/failure.ts";
import { perTenant } from "../per-tenant.ts";
import { RELEASE_MS, type StoreLimits } from "../store.ts";
import { createPools, type Pools } from "./pools.ts";

export interface TenantPools extends Pools {
  flushTenant(tenant: string): Promise<void>;
}

export function createTenantPools(redis: Redis, limits: StoreLimits): TenantPools {
  const lifetime = Math.max(limits.pinTtlSeconds * 1000, RELEASE_MS);
  const pools = perTenant(lifetime, (tenant) => createPools(redis, limits, tenant));
  return {
    note: (key, stored) => pools.use(key.tenant).note(key, stored),
    flush: () => finishAll(pools.values().map((own) => own.flush())),
    flushTenant: async (tenant) => pools.peek(tenant)?.flush(),
  };
}
