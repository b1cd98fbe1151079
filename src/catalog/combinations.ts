/**
 * The restrictions and tools in which a catalog is tried, by its rules and by `diff`. Every combination would be
 * millions, so these are the ones that sections can tell apart, simplest first.
 */
import type { Capability } from "../contract/codes.ts";
import type { Role, Run } from "../engine/sections.ts";
import type { OfferedTool } from "../engine/tools/offered.ts";

export type Restrictions = Pick<Run, "plan" | "unattended" | "role">;

/** None, each limit, each role, and then each limit with each of the roles in `crossed`. */
export function listRestrictions(roles: readonly Role[], crossed: readonly Role[]): Restrictions[] {
  const free: Restrictions = { plan: false, unattended: false, role: undefined };
  const limited = [{ plan: true }, { unattended: true }, { plan: true, unattended: true }].map((it) => ({
    ...free,
    ...it,
  }));
  return [
    free,
    ...limited,
    ...roles.map((role) => ({ ...free, role })),
    ...crossed.flatMap((role) => limited.map((it) => ({ ...it, role }))),
  ];
}

/** No tool, all of `tools`, the unknown one, each alone, all but each, and then those with each set of `more`. */
export function listToolOffers(
  tools: readonly OfferedTool[],
  unknown: string,
  more: readonly (readonly (Capability | undefined)[])[],
): OfferedTool[][] {
  return [
    [],
    [...tools],
    [{ name: unknown, readOnly: true }],
    ...tools.map((tool) => [tool]),
    ...tools.map((tool) => tools.filter((it) => it !== tool)),
    ...more.map((set) => tools.filter(({ capability }) => set.includes(capability))),
  ];
}
