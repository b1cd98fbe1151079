import type { Warning } from "../../contract/replies.ts";
import { depthOf } from "../../engine/files/paths.ts";
import type { Skill } from "../../engine/skills.ts";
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

/** Reads each `SKILL.md`, given as location and file, in order of precedence. A broken one costs only itself. */
export function* readSkills(
  footprint: Footprint,
  found: ReadonlyMap<string, string>,
): Work<{ skills: Skill[]; warnings: Warning[] }> {
  const skills: Skill[] = [];
  const warnings: Warning[] = [];
  const ordered = [...found]
    .map(([location, file]) => ({ location, file, rank: rankOf(location), depth: depthOf(location) }))
    .sort((a, b) => a.rank - b.rank || a.depth - b.depth || byCodePoint(a.location, b.location));

  for (const { location, file } of ordered) {
    const skill = readSkill(footprint, file);
    if ("problem" in skill)
      warnings.push(fileWarning("skill-invalid", location, `is not loaded: ${skill.problem}`, skill.line));
    else if (skill.disabled)
      warnings.push(fileWarning("skill-disabled", location, "is not listed, since it sets disable-model-invocation"));
    else
      skills.push({
        name: skill.name ?? oneLine(location.split("/").at(-2) ?? ""),
        description: skill.description,
        location: oneLine(location),
      });
    yield;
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
