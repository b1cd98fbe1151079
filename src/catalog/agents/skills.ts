import { dirname, join } from "node:path";
import type { Warning } from "../../contract/replies.ts";
import { depthOf } from "../../engine/files/paths.ts";
import { type Skill, shadowed } from "../../engine/skills.ts";
import { byCodePoint, oneLine } from "../../engine/text.ts";
import { fileWarning } from "../../engine/warnings.ts";
import type { Work } from "../../engine/work.ts";
import { type Footprint, look, readText } from "../disk.ts";
import { faultsOf } from "../fault.ts";
import { implicitUseForbidden, parseSkillFile, type SkillFile } from "./skill-file.ts";
import { type Host, type Needs, unmetNeed } from "./skill-needs.ts";

export interface FoundSkill {
  /** Of the folder that it was found in. The agent's own comes before its workspace. */
  rank: number;
  /** Within that folder. */
  path: string;
  file: string;
  /** As the model is told it. */
  location: string;
}

interface Candidate extends FoundSkill {
  skill: Skill;
  /** The setting by which its owner keeps it from the model. */
  disabledBy: string | undefined;
  /** Why it cannot run on the host. */
  unmet: string | undefined;
  /** Its folder has another name than it has, as a copy's does. */
  isRenamed: boolean;
}

const PREFERRED = ["skills/", ".agents/skills/", ".claude/skills/"];
/** Where a skill keeps what it works with. Any other folder in it may hold a skill of the same pack. */
const ASSETS = /\/(?:assets?|templates?|references?|resources?|examples?|scripts|evals?|tests?|fixtures?)(?=\/)/gi;

function rankOf(path: string): number {
  const rank = PREFERRED.findIndex((folder) => path.toLowerCase().startsWith(folder));
  return rank === -1 ? PREFERRED.length : rank;
}

function byPrecedence(a: Candidate, b: Candidate): number {
  return (
    a.rank - b.rank ||
    Number(a.isRenamed) - Number(b.isRenamed) ||
    rankOf(a.path) - rankOf(b.path) ||
    depthOf(a.path) - depthOf(b.path) ||
    byCodePoint(a.path, b.path)
  );
}

/** Reads each `SKILL.md`, and returns those that can run on `host`, in order of precedence. A broken one costs only itself. */
export function* readSkills(
  footprint: Footprint,
  found: readonly FoundSkill[],
  host: Host,
): Work<{ skills: Skill[]; needs: Needs[]; warnings: Warning[] }> {
  const warnings: Warning[] = [];
  const needs: Needs[] = [];
  const candidates: Candidate[] = [];
  const folders = new Set(found.map(({ path }) => dirname(path)));

  for (const it of found) {
    yield;
    const { path, file, location } = it;
    if (path.matchAll(ASSETS).some(({ index }) => folders.has(path.slice(0, index)))) {
      warnings.push(
        fileWarning("skill-misplaced", location, "is not loaded, since it is among another skill's own files"),
      );
      continue;
    }
    const parsed = readSkill(footprint, file);
    if ("problem" in parsed) {
      warnings.push(fileWarning("skill-invalid", location, `is not loaded: ${parsed.problem}`, parsed.line));
      continue;
    }
    const folder = oneLine(path.split("/").at(-2) ?? "");
    const skill = { name: parsed.name ?? folder, description: parsed.description, location: oneLine(location) };
    const disabledBy = parsed.disabledBy ?? codexPolicy(footprint, file);
    const isRenamed = folder.toLowerCase() !== skill.name.toLowerCase();
    candidates.push({ ...it, skill, disabledBy, unmet: unmetNeed(parsed.needs, host), isRenamed });
    needs.push(parsed.needs);
  }

  const skills: Skill[] = [];
  const disabled = new Map<string, Skill>();
  for (const { skill, location, disabledBy, unmet } of candidates.sort(byPrecedence)) {
    // A copy that another tool keeps must not bring back a skill that its owner has withdrawn.
    const withdrawn = disabled.get(skill.name);
    if (disabledBy) {
      disabled.set(skill.name, withdrawn ?? skill);
      warnings.push(fileWarning("skill-disabled", location, `is not listed, since it sets ${disabledBy}`));
    } else if (unmet) warnings.push(fileWarning("skill-unavailable", location, `is not listed, since ${unmet}`));
    else if (withdrawn) warnings.push(shadowed(skill, withdrawn));
    else skills.push(skill);
  }
  return { skills, needs, warnings };
}

function readSkill(footprint: Footprint, file: string): SkillFile {
  try {
    return parseSkillFile(readText(footprint, file));
  } catch (error) {
    return { problem: `it ${faultsOf(error)[0]?.message}`, line: 1 };
  }
}

/** Codex keeps a skill's policy in a file beside it. If that cannot be read, it may be there to forbid. */
function codexPolicy(footprint: Footprint, skillFile: string): string | undefined {
  const folder = join(dirname(skillFile), "agents");
  const file = join(folder, "openai.yaml");
  if (!look(footprint, folder) || !look(footprint, file)) return undefined;
  try {
    return implicitUseForbidden(readText(footprint, file));
  } catch (error) {
    return `its policy in agents/openai.yaml, which ${faultsOf(error)[0]?.message}`;
  }
}
