/** What an agent makes of a file in its folder or workspace, judged by its path alone. */
import type { WarningCode } from "../../contract/codes.ts";
import { agentSlot, folderRuledBy, isPrivatePath } from "../../engine/files/paths.ts";

/** Undefined for a file that is none of the agent's business. */
export type Use = "file" | "skill" | "note" | { code: WarningCode; why: string } | undefined;

const FOREIGN = "(?:__)?fixtures?(?:__)?|test[-_]?(?:data|fixtures)|_?vendor(?:ed)?|third[-_]?party";
const RETIRED = "[._]*(?:archive[ds]?|backups?|bak|old|trash|deprecated|disabled|retired|examples?|samples?)";
/** Test data, or a dependency. */
const IN_FOREIGN = new RegExp(`(?:^|/)(${FOREIGN})/`, "i");
const NOT_OWN_SKILLS = new RegExp(`(?:^|/)(${FOREIGN}|(?:__)?tests?(?:__)?|e2e)/(?:.*/)?skills/`, "is");
/** A folder above the skill's own, which may well be called `archive`; or an ending of its own, as in `deploy.bak-0101`. */
const RETIRED_SKILL = new RegExp(
  String.raw`(?:^|/)(${RETIRED})/[^/]+/|/([^/]*\.(?:bak|backup|old|orig|disabled)(?![a-z])[^/]*)/skill\.md$`,
  "i",
);
/** In some tool's dot-folder, such as `.cursor/rules.md`. */
const LOOKS_LIKE_RULES = /^\.[^/]+\/(?:rules\/|[^/]*(?:rules|instructions|guidelines)\.\w+$)/i;

export function useOf(path: string, inSkills: boolean): Use {
  // Nearly all files of a repository end here.
  if (!/(?:\.(?:mdc?|markdown|txt|xml|goosehints)|rules)$/i.test(path)) return undefined;
  const isTop = !path.includes("/");
  const unused = (why: string): Use => ({ code: "file-unused", why });
  if (/^\.(?:roo|kilocode)\/rules-[^/]+\//i.test(path))
    return unused(`is for one mode of another tool; to load it, import it with @${path}`);
  if (/(?:^|\/)skill\.md$/i.test(path)) return useOfSkill(path, inSkills);
  if (/\.md$/i.test(path) && (isTop || /^memory\/(?:memory|user)\.md$/i.test(path))) return "file";
  if (/^memory\/.*\.md$/is.test(path)) return "note";
  if (/(?:^|\/)skills\/(?!readme\.)(?:[^/]+|[^/]+\/skills)\.md$/i.test(path))
    return misplaced("a skill is a file named SKILL.md in a folder of its own");

  const folder = folderRuledBy(path);
  if (folder === "") return "file";
  if (folder !== undefined) {
    if (inSkills) return undefined;
    const holder = IN_FOREIGN.exec(folder)?.[1];
    if (holder) return unused(`is not loaded, since ${holder}/ holds test data or others' code`);
    // `docs/agents.md` is a page about agents.
    if (/^(?:\.|[A-Z]{2})/.test(path.slice(folder.length)))
      return isPrivatePath(path) ? unused("is not loaded, since its path marks it as private notes") : "file";
  }
  if (agentSlot(path) && !inSkills)
    return unused("is in a subfolder; send it in context.files for the runs that work there");
  if (LOOKS_LIKE_RULES.test(path) && !inSkills)
    return unused(`is not where a known tool keeps its rules; to load it, import it with @${path}`);

  // `SOUL.md.txt` is how Notepad saves `SOUL.md`.
  const meant = path.replace(/\.(?:md\.txt|txt|markdown)$/i, ".md");
  if (inSkills ? /\/skill\.md$/i.test(meant) : isTop && agentSlot(meant))
    return { code: inSkills ? "skill-misplaced" : "file-unused", why: "is not loaded, since it must end in .md" };
  return undefined;
}

function misplaced(since: string): Use {
  return { code: "skill-misplaced", why: `is not loaded, since ${since}` };
}

function useOfSkill(path: string, inSkills: boolean): Use {
  if (isPrivatePath(path)) return misplaced("all that is under memory/ is private");
  const holder = NOT_OWN_SKILLS.exec(path)?.[1];
  if (holder) return misplaced(`${holder}/ holds tests or others' code; to use it, link it into skills/`);
  if (!inSkills) return misplaced("it is not under a skills folder");
  const [, above, own] = RETIRED_SKILL.exec(path) ?? [];
  const retired = above ?? own;
  return retired
    ? misplaced(`${retired}/ is an archive, a backup or an example; to use it, move it into skills/`)
    : "skill";
}
