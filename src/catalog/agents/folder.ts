import { homedir } from "node:os";
import { dirname, join, resolve } from "node:path";
import * as z from "zod";
import { AgentSettings, Path } from "../../contract/fields.ts";
import type { Warning } from "../../contract/replies.ts";
import { type FileSource, type GatheredFile, gatherFiles } from "../../engine/files/gather.ts";
import { agentSlot } from "../../engine/files/paths.ts";
import type { Skill } from "../../engine/skills.ts";
import { fileWarning } from "../../engine/warnings.ts";
import type { Work } from "../../engine/work.ts";
import { type Footprint, look, readText } from "../disk.ts";
import { fault, faultsOf } from "../fault.ts";
import { inEach, markdownFiles, SHIPPED, yamlFiles } from "../layout.ts";
import { type Parsed, parseYaml, type SourceFile } from "../yaml.ts";
import { type Confine, confineTo } from "./confine.ts";
import { readSkills } from "./skills.ts";
import { surveyFolder } from "./survey.ts";

const AgentFile = z.strictObject({ ...AgentSettings.shape, workspace: Path.nullish() });

/** An agent as it is on disk. It does not depend on the shared templates, so an edit to those need not read it again. */
export interface AgentFolder {
  id: string;
  settings: Parsed<AgentSettings> & { file: string };
  files: GatheredFile[];
  /** Where each file lies, for messages. */
  places: ReadonlyMap<string, string>;
  skills: Skill[];
  sections: Map<string, SourceFile>;
  warnings: Warning[];
}

export function* readAgentFolder(footprint: Footprint, catalogRoots: readonly string[], id: string): Work<AgentFolder> {
  const folders = inEach(catalogRoots, "agents", id).filter((folder) => look(footprint, folder)?.isDirectory());
  const source = yamlFiles(footprint, folders, "agent").at(-1) ?? {
    file: join(folders.at(-1) ?? id, "agent.yaml"),
    text: "",
  };
  const settings = { ...parseYaml(source, AgentFile), file: source.file };

  // First wins. A workspace takes the place of a shipped agent's files, and the operator's own folder overrides either.
  let roots = folders.toReversed();
  let workspace: string | undefined;
  if (settings.value.workspace) {
    workspace = resolve(dirname(source.file), settings.value.workspace.replace(/^~(?=\/|$)/, homedir()));
    if (!look(footprint, workspace)?.isDirectory())
      throw fault(source.file, settings.lineOf("workspace"), `workspace: ${workspace} is not a folder`);
    roots = [...roots.filter((folder) => !folder.startsWith(SHIPPED) && resolve(folder) !== workspace), workspace];
  }

  const confine = confineTo(footprint, roots);
  const warnings: Warning[] = [];
  const places = new Map<string, string>();
  const skillPlaces = new Map<string, string>();
  for (const root of roots) {
    const survey = yield* surveyFolder(footprint, root, confine);
    const earlier = new Set([...places.keys(), ...skillPlaces.keys()].map((path) => path.toLowerCase()));
    for (const [paths, into] of [
      [survey.files, places],
      [survey.skills, skillPlaces],
    ] as const) {
      for (const path of paths) {
        if (!earlier.has(path.toLowerCase())) into.set(path, `${root}/${path}`);
        else if (root === workspace)
          warnings.push(fileWarning("file-overridden", path, "the workspace's file gives way to the agent folder's"));
      }
    }
    warnings.push(...survey.warnings);
  }

  const gathered = yield* gatherFiles(diskFiles(footprint, roots, places, confine), agentSlot);
  const { skills, warnings: skillWarnings } = yield* readSkills(footprint, skillPlaces);
  const sections = markdownFiles(footprint, inEach(folders, "sections"));
  return {
    id,
    settings,
    files: gathered.files,
    places,
    skills,
    sections,
    warnings: [...warnings, ...gathered.warnings, ...skillWarnings],
  };
}

function diskFiles(
  footprint: Footprint,
  roots: readonly string[],
  places: Map<string, string>,
  confine: Confine,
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
        // An agent without its own instructions must not go out. An import may be a picture, or a word that is also a file's name.
        if (listed.has(path) && agentSlot(path)) throw error;
        return { refused: faultsOf(error)[0]?.message ?? "" };
      }
    },
  };
}
