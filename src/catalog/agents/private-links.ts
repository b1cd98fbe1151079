/** Private notes may be links, and then have a second name that does not look private. */
import { dirname, join } from "node:path";
import { isPrivatePath } from "../../engine/files/paths.ts";
import { type Footprint, look, realPath } from "../disk.ts";

export interface Link {
  /** As the agent knows it. */
  path: string;
  /** Where the link itself lies, with the links above it resolved. */
  at: string;
}

/** Tells whether a real path is what a private link leads to, or lies inside that. */
export function privateTargets(
  footprint: Footprint,
  roots: readonly string[],
  links: readonly Link[],
): (real: string) => boolean {
  const targets = new Set<string>();
  const isTarget = (real: string): boolean => targets.has(real) || (dirname(real) !== real && isTarget(dirname(real)));
  // A link back up to the agent's folder, or above it, would otherwise take all its instructions away.
  const holdsRoot = (real: string): boolean => roots.some((root) => `${realPath(root)}/`.startsWith(join(real, "/")));

  // A folder that has become private may hold links of its own.
  const left = new Set(links);
  for (let before = -1; before !== targets.size;) {
    before = targets.size;
    for (const link of left) {
      if (!isPrivatePath(link.path) && !isPrivatePath(`${link.path}/SKILL.md`) && !isTarget(link.at)) continue;
      left.delete(link);
      const real = look(footprint, link.at) && realPath(link.at);
      if (real && !holdsRoot(real)) targets.add(real);
    }
  }
  return isTarget;
}
