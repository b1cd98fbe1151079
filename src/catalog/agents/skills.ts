import type { Warning } from "../../contract/replies.ts";
import { depthOf } from "../../engine/files/paths.ts";
import { type Skill, shadowed } from "../../engine/skills.ts";
import { byCodePoint, oneLine } from "../../engine/text.ts";
import { fileWarning } from "../../engine/warnings.ts";
import type { Work } from "../../engine/work.ts";
import { type Footprint, readText } from "../disk.ts";
import { faultsOf } from "../fault.ts";
import { parseSkillFile, type SkillFile } from "./skill-file.ts";

const PREFERRED = ["skills/", ".agents/skills/", ".claude/skills/"];

function rankOf(path: string): number {
  const rank = PREFERRED.findIndex((folder) => path.toLowerCase().startsWith(folder));
  return rank === -1 ? PREFERRED.length : rank;
}

export interface FoundSkill {
  /** Of the folder that it was found in. The agent's own comes before its workspace. */
  rank: number;
  /** Within that folder. */
  path: string;
  file: string;
  /** As the model is told it. */
  location: string;
}

function byPrecedence(a: FoundSkill, b: FoundSkill): number {
  return (
    a.rank - b.rank ||
    rankOf(a.path) - rankOf(b.path) ||
    depthOf(a.path) - depthOf(b.path) ||
    byCodePoint(a.path, b.path)
  );
}

/** Reads each `SKILL.md`, and returns them in order of precedence. A broken one costs only itself. */
export function* readSkills(
  footprint: Footprint,
  found: readonly FoundSkill[],
): Work<{ skills: Skill[]; warnings: Warning[] }> {
  const skills: Skill[] = [];
  const warnings: Warning[] = [];
  const disabled = new Map<string, Skill>();

  for (const { path, file, location } of found.toSorted(byPrecedence)) {
    yield;
    const parsed = readSkill(footprint, file);
    if ("problem" in parsed) {
      warnings.push(fileWarning("skill-invalid", location, `is not loaded: ${parsed.problem}`, parsed.line));
      continue;
    }
    const name = parsed.name ?? oneLine(path.split("/").at(-2) ?? "");
    const skill = { name, description: parsed.description, location: oneLine(location) };
    // A copy that another tool keeps must not bring back a skill that its owner has withdrawn.
    const withdrawn = disabled.get(name);
    if (parsed.disabled) {
      disabled.set(name, withdrawn ?? skill);
      warnings.push(fileWarning("skill-disabled", location, "is not listed, since it sets disable-model-invocation"));
    } else if (withdrawn) warnings.push(shadowed(skill, withdrawn));
    else skills.push(skill);
  }
  return { skills, warnings };
}

function readSkill(footprint: Footprint, file: string): SkillFile {
  try {
    return parseSkillFile(readText(footprint, file));
  } catch (error) {
    return { problem: `it ${faultsOf(error)[0]?.message}`, line: 1 };
  }
}
