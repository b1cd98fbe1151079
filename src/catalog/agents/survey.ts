import type { Dirent } from "node:fs";
import type { Warning } from "../../contract/replies.ts";
import { fileWarning } from "../../engine/warnings.ts";
import type { Work } from "../../engine/work.ts";
import { type Footprint, listFolder, look, realPath } from "../disk.ts";
import { faultsOf } from "../fault.ts";
import { confineTo, NEVER_WALKED } from "./confine.ts";
import { type Use, useOf } from "./file-use.ts";
import type { Link } from "./private-links.ts";

/** What one folder holds for an agent. Paths are relative to it. */
export interface Survey {
  files: string[];
  skills: string[];
  /** Those of `skills` that a link leads to. Whether one is private is known only once all links are. */
  linkedSkills: Set<string>;
  links: Link[];
  warnings: Warning[];
}

interface Folder {
  /** Empty, or ending in a slash. */
  path: string;
  real: string;
  inSkills: boolean;
}

const MOST_FOLDERS = 20_000;
/** Other people's code, which may ship skills that nobody here chose. */
const FOREIGN = new Set([...NEVER_WALKED, "site-packages"]);
/** Where coding tools keep skills and rules. These are searched first, watched, and followed through links. */
const TOOL_FOLDERS =
  /(?:^|\/)\.(?:agents?|claude|cursor|clinerules|github|windsurf|roo|kiro)(?:$|\/(?:rules|instructions|steering)(?:$|\/))/i;

/**
 * Walks a whole workspace, skills first, so that no skill anywhere in it is passed over in silence. Any of the agent's
 * `roots` that lies inside it is left to its own survey.
 */
export function* surveyFolder(footprint: Footprint, root: string, roots: readonly string[]): Work<Survey> {
  const survey: Survey = { files: [], skills: [], linkedSkills: new Set(), links: [], warnings: [] };
  const confine = confineTo(footprint, roots, []);
  const realRoot = realPath(root);
  const realRoots = roots.map(realPath);
  const soon: Folder[] = [{ path: "", real: realRoot, inSkills: false }];
  const later: Folder[] = [];
  const seen = new Set<string>();

  function visit(entry: Dirent, folder: Folder): void {
    const path = folder.path + entry.name;
    const inSkills = folder.inSkills || entry.name.toLowerCase() === "skills";
    const matters = inSkills || TOOL_FOLDERS.test(path) || /^memory$/i.test(path);
    // `..data` and its kin are the inside of a Kubernetes volume, which the links beside them already show.
    if (FOREIGN.has(entry.name) || entry.name.startsWith("..")) return;
    let real = `${folder.real}/${entry.name}`;
    let isFolder = entry.isDirectory();
    if (entry.isSymbolicLink()) survey.links.push({ path, at: real });

    const isSkill = /^skill\.md$/i.test(entry.name);

    // Below a link, a path no longer shows whether it is private.
    const linked = entry.isSymbolicLink() || (isSkill && real !== `${realRoot}/${path}`);
    if (linked && (matters || isSkill)) {
      const target = look(footprint, `${root}/${path}`);
      isFolder = target?.isDirectory() ?? false;
      const refused = target ? confine(`${root}/${path}`, isFolder ? `${path}/SKILL.md` : path) : "leads nowhere";
      if (refused) return void survey.warnings.push(fileWarning("link-not-followed", path, refused));
      real = realPath(`${root}/${path}`);
      if (isSkill) survey.linkedSkills.add(path);
    }
    // A second way to the same folder or skill adds nothing, and may be a loop.
    if (seen.has(`true${real}`) || seen.has(`${inSkills}${real}`) || realRoots.includes(real)) return;
    if (isFolder || isSkill) seen.add(`${inSkills}${real}`);
    if (isFolder) (matters ? soon : later).push({ path: `${path}/`, real, inSkills });
    else sortFile(path, useOf(path, folder.inSkills), survey);
  }

  for (let count = 0, next = 0, nextLater = 0; next < soon.length || nextLater < later.length; count++) {
    const watch = next < soon.length;
    const folder = (watch ? soon[next++] : later[nextLater++]) as Folder;
    if (count === MOST_FOLDERS) {
      survey.warnings.push(
        fileWarning("folder-not-searched", folder.path, `the search for skills stops after ${MOST_FOLDERS} folders`),
      );
      break;
    }
    try {
      const isUsed = (name: string): boolean => useOf(folder.path + name, folder.inSkills) !== undefined;
      const path = folder.path ? `${root}/${folder.path.slice(0, -1)}` : root;
      for (const entry of listFolder(footprint, path, { watch, isUsed })) visit(entry, folder);
    } catch (error) {
      if (!folder.path) throw error;
      survey.warnings.push(
        ...faultsOf(error).map(({ message }) => fileWarning("folder-not-searched", folder.path, message)),
      );
    }
    yield;
  }
  return survey;
}

function sortFile(path: string, use: Use, { files, skills, warnings }: Survey): void {
  if (use === "file") files.push(path);
  else if (use === "skill") skills.push(path);
  else if (use === "note") {
    const why = "notes other than MEMORY.md and USER.md are left for the agent to look up";
    if (!warnings.some(({ file }) => file === "memory/")) warnings.push(fileWarning("file-unused", "memory/", why));
  } else if (use) warnings.push(fileWarning(use.code, path, use.why));
}
