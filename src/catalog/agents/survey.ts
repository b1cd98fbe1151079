import type { Dirent } from "node:fs";
import type { WarningCode } from "../../contract/codes.ts";
import type { Warning } from "../../contract/replies.ts";
import { agentSlot, isPrivatePath } from "../../engine/files/paths.ts";
import { fileWarning } from "../../engine/warnings.ts";
import type { Work } from "../../engine/work.ts";
import { type Footprint, listFolder, look, realPath } from "../disk.ts";
import { faultsOf } from "../fault.ts";
import { confineTo, NEVER_WALKED } from "./confine.ts";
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
/** A `skills` folder below one of these holds test data, or the skills of a dependency. */
const NOT_OWN_SKILLS =
  /(?:^|\/)((?:__)?(?:tests?|fixtures?)(?:__)?|test[-_]?(?:data|fixtures)|e2e|_?vendor(?:ed)?|third[-_]?party)\/(?:.*\/)?skills\//is;
const TOOL_FOLDERS = /^\.(?:agents|claude)$/i;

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
    const matters = inSkills || TOOL_FOLDERS.test(entry.name) || /^memory$/i.test(path);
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
    else if (/\.md$/i.test(entry.name)) sortFile(path, folder, survey);
    else warnIfMisnamed(path, folder, survey);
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
      for (const entry of listFolder(footprint, folder.path ? `${root}/${folder.path.slice(0, -1)}` : root, watch))
        visit(entry, folder);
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

function sortFile(path: string, folder: Folder, { files, skills, warnings }: Survey): void {
  const skip = (code: WarningCode, why: string): void => void warnings.push(fileWarning(code, path, why));
  if (/(?:^|\/)skill\.md$/i.test(path)) {
    const holder = NOT_OWN_SKILLS.exec(path)?.[1];
    if (isPrivatePath(path)) skip("skill-misplaced", "is not loaded, since all that is under memory/ is private");
    else if (holder)
      skip(
        "skill-misplaced",
        `is not loaded, since ${holder}/ holds tests or others' code; to use it, link it into skills/`,
      );
    else if (folder.inSkills) skills.push(path);
    else skip("skill-misplaced", "is not loaded, since it is not under a skills folder");
  } else if (folder.path === "" || /^(?:\.claude\/claude|memory\/(?:memory|user))\.md$/i.test(path)) {
    files.push(path);
  } else if (/^memory\//i.test(path)) {
    if (warnings.some(({ file }) => file === "memory/")) return;
    warnings.push(
      fileWarning("file-unused", "memory/", "notes other than MEMORY.md and USER.md are left for the agent to look up"),
    );
  } else if (/(?:^|\/)skills\/(?!readme\.)(?:[^/]+|[^/]+\/skills)\.md$/i.test(path)) {
    skip("skill-misplaced", "is not loaded, since a skill is a file named SKILL.md in a folder of its own");
  } else if (/^\.claude\/rules\//i.test(path)) {
    skip("file-unused", "is not loaded; import it from CLAUDE.md with @, or send it in context.files");
  } else if (agentSlot(path) && !folder.inSkills) {
    skip("file-unused", "is in a subfolder; send it in context.files for the runs that work there");
  }
}

/** `SOUL.md.txt` is how Notepad saves `SOUL.md`. */
function warnIfMisnamed(path: string, folder: Folder, { warnings }: Survey): void {
  const meant = path.replace(/\.(?:md\.txt|txt|markdown)$/i, ".md");
  if (folder.inSkills ? /\/skill\.md$/i.test(meant) : folder.path === "" && agentSlot(meant))
    warnings.push(
      fileWarning(folder.inSkills ? "skill-misplaced" : "file-unused", path, "is not loaded, since it must end in .md"),
    );
}
