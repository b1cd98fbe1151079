/**
 * Edits that leave a valid catalog, but far more often are a deploy under way, a full disk or a volume that is not
 * mounted. They are taken only once the operator says that they are meant.
 */
import { basename, join, resolve } from "node:path";
import { listNames } from "../contract/error.ts";
import type { AgentFolder } from "./agents/folder.ts";
import type { Suspicions } from "./blame.ts";
import type { Served } from "./compose.ts";
import { type Footprint, isNotes } from "./disk.ts";
import type { Fault } from "./fault.ts";
import { contentOf, footprintsOf, type Load } from "./load.ts";

const EMPTY_FOLDER = "has become empty of prompt files";

export function findLosses(before: Served, load: Load): Suspicions {
  const byAgent = new Map<string, Fault[]>();
  for (const [id, { footprint, outcome }] of load.agents) {
    const folder = contentOf(outcome);
    const last = before.good.get(id);
    if (!folder || last?.footprint === footprint) continue;
    const ownFolder = join(load.root, "agents", id);
    const taken = newlyInherited(before, folder, footprint, ownFolder);
    const emptied = last ? emptiedParts(last.footprint, footprint).filter((it) => !isRollback(it, last.folder)) : [];
    const losses = taken.length > 0 ? [sampleLoss(ownFolder, taken)] : emptied;
    if (losses.length > 0) byAgent.set(id, losses);
  }
  return { shared: sharedLosses(before.load, load), byAgent };
}

/** Removing the `rollout` line leaves an `agent.yaml` empty if that was all it said. */
function isRollback(emptied: Fault, { settings: { file, value } }: AgentFolder): boolean {
  return emptied.file === file && Object.keys(value).join() === "rollout";
}

function sharedLosses(before: Load, load: Load): Fault[] {
  if (!contentOf(load.shared.outcome) || !contentOf(load.listing.outcome)) return [];
  // The reading of a faulty agent may have stopped before its first file.
  const allWereRead = load.agents.values().every(({ outcome }) => contentOf(outcome));
  const holdsFiles = (it: Load, folder: string): boolean =>
    footprintsOf(it).some((footprint) => sizesIn(footprint, folder).length > 0);
  const emptied = [load.root, join(load.root, "agents")].find(
    (folder) => allWereRead && holdsFiles(before, folder) && !holdsFiles(load, folder),
  );
  return emptied ? [loss(emptied, EMPTY_FOLDER)] : cutFiles(before.shared.footprint, load.shared.footprint);
}

/** The sample's files that would fill in for files of the operator's own that are gone. */
function newlyInherited(before: Served, { id, inherited }: AgentFolder, now: Footprint, ownFolder: string): string[] {
  const last = before.good.get(id);
  if (last) {
    const wasOwn = sizesIn(last.footprint, ownFolder).length > 0;
    return wasOwn ? inherited.filter((path) => !last.folder.inherited.includes(path)) : [];
  }
  const readBefore = [...(before.neverGood.get(id)?.files.keys() ?? [])];
  return readBefore.some((path) => isInside(path, ownFolder) && !now.files.has(path)) ? inherited : [];
}

function emptiedParts(before: Footprint, after: Footprint): Fault[] {
  const cut = cutFiles(before, after);
  if (cut.length > 0) return cut;
  const holdsText = (it: Footprint, root: string): boolean => sizesIn(it, root).some((size) => size > 0);
  const emptied = [...after.roots].filter((root) => holdsText(before, root) && !holdsText(after, root));
  return emptied.map((root) => loss(root, EMPTY_FOLDER));
}

/** Clearing its notes is an agent's ordinary work, and an empty skill costs only itself. */
function cutFiles(before: Footprint, after: Footprint): Fault[] {
  return [...after.files]
    .filter(([path, { size }]) => size === 0 && (before.files.get(path)?.size ?? 0) > 0)
    .filter(([path]) => !isNotes(path) && basename(path).toLowerCase() !== "skill.md")
    .map(([path]) => loss(path, "has become empty"));
}

/** Of the files that were read inside a folder. */
function sizesIn({ files }: Footprint, folder: string): number[] {
  return [...files].filter(([path]) => isInside(path, folder)).map(([, { size }]) => size);
}

function isInside(path: string, folder: string): boolean {
  return resolve(path).startsWith(join(resolve(folder), "/"));
}

function sampleLoss(ownFolder: string, taken: readonly string[]): Fault {
  const files = listNames(taken, 3);
  const cure = "an agent.yaml with `workspace: .` keeps them out";
  return loss(ownFolder, `has lost files, and would take ${files} from the shipped agent of this id (${cure})`);
}

function loss(file: string, what: string): Fault {
  return {
    file,
    line: 1,
    message: `${what}; if that is meant, send the server SIGHUP, or call the library's reload()`,
  };
}
