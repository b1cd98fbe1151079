/** Each tenant has room of its own in every store, so that none can push out another's sessions. */
import { DEFAULT_TENANT } from "../contract/caller.ts";
import { DEFAULTS } from "../contract/limits.ts";
import { detach } from "../engine/text.ts";
import type { StoreLimits } from "./store.ts";

export interface PerTenant<T> {
  /** Undefined if the tenant has none. */
  peek(tenant: string): T | undefined;
  /** Makes one if need be, and starts its lifetime again. */
  use(tenant: string): T;
  values(): T[];
}

/** One `T` for each tenant. One that was not used for `lifetimeMs` is dropped when a new tenant comes. */
export function perTenant<T>(lifetimeMs: number, create: (tenant: string) => T): PerTenant<T> {
  const kept = new Map<string, { value: T; usedAt: number }>();
  return {
    peek: (tenant) => kept.get(tenant)?.value,
    use(tenant) {
      const now = performance.now();
      let entry = kept.get(tenant);
      if (!entry) {
        for (const [name, { usedAt }] of kept) if (now - usedAt > lifetimeMs) kept.delete(name);
        const name = detach(tenant);
        entry = { value: create(name), usedAt: now };
        kept.set(name, entry);
      }
      entry.usedAt = now;
      return entry.value;
    },
    values: () => Array.from(kept.values(), ({ value }) => value),
  };
}

export function mostPinsOf(tenant: string, { maxPins, tenantPins = DEFAULTS.tenantPins }: StoreLimits): number {
  return tenant === DEFAULT_TENANT ? maxPins : tenantPins;
}

/** Of the bounds on tool lists, saved text and releases, a named tenant gets an eighth. */
export function roomOf(tenant: string, whole: number): number {
  return tenant === DEFAULT_TENANT ? whole : Math.ceil(whole / 8);
}
