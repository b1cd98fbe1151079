/** The name under which a session is stored. No two pairs of tenant and key have the same one. */
import { DEFAULT_TENANT } from "../contract/caller.ts";

/** ASCII's unit separator, which no tenant's name can hold. */
const MARK = "\x1f";

/** A key of the default tenant is its own name, unless it could be taken for another tenant's. */
export function storedName(tenant: string, key: string): string {
  return tenant === DEFAULT_TENANT && endOfTenant(key) === -1 ? key : MARK + tenant + MARK + key;
}

export function splitName(name: string): { tenant: string; key: string } {
  const end = endOfTenant(name);
  return end === -1 ? { tenant: DEFAULT_TENANT, key: name } : { tenant: name.slice(1, end), key: name.slice(end + 1) };
}

function endOfTenant(name: string): number {
  return name.startsWith(MARK) ? name.indexOf(MARK, 1) : -1;
}
