/** Who makes a call, as far as that limits what it may see. */
import { fieldError, quote } from "./error.ts";

/** The tenant of calls that name none. No named tenant can be empty. */
export const DEFAULT_TENANT = "";

export interface Caller {
  /** All its calls are this tenant's. Without one, each call may name any. */
  tenant?: string;
  /** Matches the ids of the only agents that exist for it. */
  agents?: RegExp;
}

/** The library's caller, and the service's where it has no tokens. */
export const OPERATOR: Caller = {};

/** The tenant of a call, given the one that it names in `field`. */
export function tenantOf({ tenant }: Caller, named: string | null | undefined, field = "tenant"): string {
  if (tenant !== undefined && named != null && named !== tenant)
    throw fieldError(field, `this token is for the tenant ${quote(tenant)} alone`, "forbidden");
  return tenant ?? named ?? DEFAULT_TENANT;
}

export function seesAgent({ agents }: Caller, id: string): boolean {
  return agents?.test(id) ?? true;
}
