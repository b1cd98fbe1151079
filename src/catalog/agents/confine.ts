import { dirname, isAbsolute, relative, sep } from "node:path";
import { isPrivatePath } from "../../engine/files/paths.ts";
import { type Footprint, look, realPath } from "../disk.ts";
import { type Link, privateTargets } from "./private-links.ts";

export const NEVER_WALKED = new Set(["node_modules", ".git"]);

/** Why what is at `path` may not be read, or undefined if it may. `wanted` is the path that the agent knows it by. */
export type Confine = (path: string, wanted: string) => string | undefined;

/** Keeps links and imports inside an agent's own folders, and away from its private notes and what `links` make private. */
export function confineTo(footprint: Footprint, roots: readonly string[], links: readonly Link[]): Confine {
  const realRoots = roots.map(realPath);
  const isPrivateTarget = privateTargets(footprint, roots, links);

  return (path, wanted) => {
    const real = realPath(path);
    const inside = realRoots.map((root) => within(root, real)).find((found) => found !== undefined);
    if (inside === undefined) return "leads out of the agent's folder";
    if (inside.split("/").some((name) => NEVER_WALKED.has(name))) return "leads into node_modules or .git";
    const isFolder = look(footprint, path)?.isDirectory();
    const isPrivate = isPrivatePath(isFolder ? `${inside}/SKILL.md` : inside) || isPrivateTarget(real);
    if (isPrivate && !isPrivatePath(wanted)) return "leads to private matter";
    if (!isFolder) footprint.folders.add(dirname(real));
    return undefined;
  };
}

function within(folder: string, path: string): string | undefined {
  const inside = relative(folder, path);
  return inside === ".." || inside.startsWith(`..${sep}`) || isAbsolute(inside)
    ? undefined
    : inside.replaceAll(sep, "/");
}
