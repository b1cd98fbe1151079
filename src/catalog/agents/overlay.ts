/** An operator's folder with a shipped agent's id is either a change to that sample, or another agent altogether. */
import { listNames } from "../../contract/error.ts";
import type { Warning } from "../../contract/replies.ts";
import type { Work } from "../../engine/work.ts";
import { type Footprint, look } from "../disk.ts";
import { inEach } from "../layout.ts";
import { readSettings } from "./settings.ts";
import { surveyFolder } from "./survey.ts";

/** The folders that make the agent `id`, the shipped one first. */
export function* foldersOf(footprint: Footprint, catalogRoots: readonly string[], id: string): Work<string[]> {
  const folders = inEach(catalogRoots, "agents", id).filter((folder) => look(footprint, folder)?.isDirectory());
  const [, own] = folders;
  if (!own) return folders;
  if (readSettings(footprint, [own]).value.workspace) return [own];
  const { files, skills } = yield* surveyFolder(footprint, own, [own]);
  return files.length + skills.length > 1 ? [own] : folders;
}

/** One file may be all that a user's own agent has, so what it gets from the sample is never left unsaid. */
export function inheritedWarning(paths: readonly string[]): Warning[] {
  if (paths.length === 0) return [];
  const taken = `It takes ${listNames(paths)} from the shipped agent of this id.`;
  return [{ code: "file-inherited", message: `${taken} To take none, give it an agent.yaml with \`workspace: .\`` }];
}
