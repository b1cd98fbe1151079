import { dirname, isAbsolute, join, relative, sep } from "node:path";
import { isPrivatePath } from "../../engine/files/paths.ts";
import { type Footprint, listFolder, look, realPath } from "../disk.ts";

export const NEVER_WALKED = new Set(["node_modules", ".git"]);

/** Why what is at `path` may not be read, or undefined if it may. `wanted` is the path that the agent knows it by. */
export type Confine = (path: string, wanted: string) => string | undefined;

/** Keeps links and imports inside an agent's own folders, and away from its private notes. */
export function confineTo(footprint: Footprint, roots: readonly string[]): Confine {
  const realRoots = roots.map(realPath);
  // Private notes may themselves be links, and then have a second name that does not look private.
  const privateTargets = roots.flatMap((root) =>
    listFolder(footprint, root)
      .filter((entry) => entry.isSymbolicLink() && (isPrivatePath(entry.name) || isPrivatePath(`${entry.name}/`)))
      .map(({ name }) => join(root, name))
      .filter((path) => look(footprint, path))
      .map(realPath),
  );

  return (path, wanted) => {
    const real = realPath(path);
    const inside = realRoots.map((root) => within(root, real)).find((found) => found !== undefined);
    if (inside === undefined) return "leads out of the agent's folder";
    if (inside.split("/").some((name) => NEVER_WALKED.has(name))) return "leads into node_modules or .git";
    const isFolder = look(footprint, path)?.isDirectory();
    const isPrivate =
      isPrivatePath(isFolder ? `${inside}/SKILL.md` : inside) ||
      privateTargets.some((it) => within(it, real) !== undefined);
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
