import { dirname, join, relative, resolve, sep } from "node:path";
import type { Warning } from "../../contract/replies.ts";
import { type FileSource, type GatheredFile, gatherFiles } from "../../engine/files/gather.ts";
import { agentSlot } from "../../engine/files/paths.ts";
import type { ScopedFile } from "../../engine/files/scoped-rules.ts";
import type { Skill } from "../../engine/skills.ts";
import { fileWarning } from "../../engine/warnings.ts";
import type { Work } from "../../engine/work.ts";
import { type Footprint, look, readText } from "../disk.ts";
import { faultsOf } from "../fault.ts";
import { inEach, markdownFiles, SHIPPED } from "../layout.ts";
import type { SourceFile } from "../yaml.ts";
import { type Confine, confineTo } from "./confine.ts";
import { foldersOf, inheritedWarning } from "./overlay.ts";
import { withoutRepeats } from "./repeats.ts";
import { type FoundRule, isRuleFile, sortRules } from "./rule-files.ts";
import { findWorkspace, readSettings, type SettingsFile } from "./settings.ts";
import type { Needs } from "./skill-needs.ts";
import { type FoundSkill, readSkills } from "./skills.ts";
import { type Survey, surveyFolder } from "./survey.ts";

/** An agent as it is on disk. It does not depend on the shared templates, so an edit to those need not read it again. */
export interface AgentFolder {
  id: string;
  settings: SettingsFile;
  files: GatheredFile[];
  /** Where each file lies, for messages. */
  places: ReadonlyMap<string, string>;
  skills: Skill[];
  /** Of all its skills, also those that `host` leaves out. */
  skillNeeds: Needs[];
  scopedRules: ScopedFile[];
  sections: Map<string, SourceFile>;
  /** The paths that it takes from the shipped agent of its id, which for an untouched sample is all of them. */
  inherited: string[];
  warnings: Warning[];
}

const NO_INSTRUCTIONS: Warning = {
  code: "no-instructions",
  message:
    "Its workspace has no instructions: no AGENTS.md, CLAUDE.md or SOUL.md at the top, and no coding tool's rules.",
};

export function* readAgentFolder(footprint: Footprint, catalogRoots: readonly string[], id: string): Work<AgentFolder> {
  const folders = yield* foldersOf(footprint, catalogRoots, id);
  const settings = readSettings(footprint, folders);
  const workspace = findWorkspace(footprint, settings);
  // First wins: the operator's own folder overrides a workspace or a shipped agent.
  const ownFolders = folders.toReversed().map((folder) => resolve(folder));
  const roots = workspace ? [...ownFolders.filter((folder) => folder !== workspace), workspace] : ownFolders;
  for (const root of roots) footprint.roots.add(root);

  const surveys: (Survey & { root: string })[] = [];
  for (const root of roots) surveys.push({ root, ...(yield* surveyFolder(footprint, root, roots)) });
  const confine = confineTo(
    footprint,
    roots,
    surveys.flatMap(({ links }) => links),
  );
  const warnings: Warning[] = [];
  const places = new Map<string, string>();
  const skillFiles: FoundSkill[] = [];
  const ruleFiles: FoundRule[] = [];
  const taken = new Set<string>();
  for (const [rank, { root, ...survey }] of surveys.entries()) {
    const isFree = (path: string): boolean => {
      if (!taken.has(path.toLowerCase())) return true;
      if (root === workspace)
        warnings.push(fileWarning("file-overridden", path, "the workspace's file gives way to the agent folder's"));
      return false;
    };
    // The model works in the workspace, and must find a file of the agent's own folder from there.
    const locate = (path: string): string =>
      workspace && root !== workspace ? relative(workspace, `${root}/${path}`).replaceAll(sep, "/") : path;
    for (const path of survey.files.filter(isFree)) {
      if (isRuleFile(path)) ruleFiles.push({ path, file: `${root}/${path}`, location: locate(path) });
      else places.set(path, `${root}/${path}`);
    }
    for (const path of survey.skills.filter(isFree)) {
      const file = `${root}/${path}`;
      const refused = survey.linkedSkills.has(path) && confine(file, path);
      if (refused) {
        warnings.push(fileWarning("link-not-followed", path, refused));
        continue;
      }
      skillFiles.push({ rank, path, file, location: locate(path) });
    }
    const added = [...survey.files, ...survey.skills].filter((path) => !taken.has(path.toLowerCase()));
    for (const path of added) taken.add(path.toLowerCase());
    if (rank > 0 && root !== workspace)
      warnings.push(...inheritedWarning(dirname(settings.file) === root ? ["agent.yaml", ...added] : added));
    warnings.push(...survey.warnings);
    yield;
  }

  const rules = yield* sortRules(footprint, ruleFiles, confine);
  for (const { path, file } of rules.always) places.set(path, file);
  const gathered = yield* gatherFiles(diskFiles(footprint, roots, places, confine, warnings), agentSlot);
  const { files, warnings: copies } = yield* withoutRepeats(gathered.files);
  const {
    skills,
    needs,
    warnings: skillWarnings,
  } = yield* readSkills(footprint, skillFiles, settings.value.host ?? {});
  const sections = markdownFiles(footprint, inEach(folders, "sections"));
  // A file in a subfolder is in the prompt after all if another imports it.
  const imported = new Set(gathered.files.map(({ path }) => path));
  const scopedRules = rules.scoped.filter(({ path }) => !imported.has(path));
  const skipped = [...warnings, ...rules.warnings].filter(
    ({ code, file }) => code !== "file-unused" || !imported.has(file ?? ""),
  );
  const instructs = files.some(({ slot }) => slot === "persona" || slot === "instructions");
  if (workspace && !instructs && scopedRules.length + sections.size === 0) skipped.push(NO_INSTRUCTIONS);
  const sample = join(SHIPPED, "agents", id, "/");
  const inherited = [
    settings.file,
    ...places.values(),
    ...[...skillFiles, ...sections.values()].map(({ file }) => file),
  ]
    .filter((file) => catalogRoots.length > 1 && file.startsWith(sample))
    .map((file) => file.slice(sample.length));
  return {
    id,
    settings,
    files,
    places,
    skills,
    skillNeeds: needs,
    scopedRules,
    sections,
    inherited,
    warnings: [...skipped, ...gathered.warnings, ...copies, ...skillWarnings],
  };
}

function diskFiles(
  footprint: Footprint,
  roots: readonly string[],
  places: Map<string, string>,
  confine: Confine,
  warnings: Warning[],
): FileSource {
  const listed = new Set(places.keys());
  return {
    paths: [...listed],
    read(path) {
      const file = places.get(path) ?? inEach(roots, path).find((it) => look(footprint, it)?.isFile());
      if (!file || !look(footprint, file)) return undefined;
      const refused = confine(file, path);
      if (refused) return { refused };
      places.set(path, file);
      try {
        return readText(footprint, file);
      } catch (error) {
        const why = faultsOf(error)[0]?.message ?? "";
        const slot = listed.has(path) && agentSlot(path);
        // An import may be a picture, or a word that is also a file's name.
        if (!slot) return { refused: why };
        // An agent without its own instructions must not go out. Its notes it writes itself, and may leave damaged.
        if (slot !== "private") throw error;
        warnings.push(fileWarning("file-unreadable", path, `is left out: it ${why}`));
        return "";
      }
    },
  };
}
