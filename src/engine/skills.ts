import { quote } from "../contract/error.ts";
import type { Warning } from "../contract/replies.ts";
import type { SentSkill } from "../contract/requests.ts";
import { byCodePoint, oneLine } from "./text.ts";

/** A skill as a template sees it. Each field is one line. */
export interface Skill {
  name: string;
  description: string;
  location: string | null;
}

/** Of the skills that share a name, the first stays. The result is sorted by name. */
export function pickSkills(candidates: readonly Skill[]): { skills: Skill[]; warnings: Warning[] } {
  const byName = new Map<string, Skill>();
  const warnings: Warning[] = [];
  for (const skill of candidates) {
    const winner = byName.get(skill.name);
    if (winner) warnings.push(shadowed(skill, winner));
    else byName.set(skill.name, skill);
  }
  return { skills: [...byName.values()].sort((a, b) => byCodePoint(a.name, b.name)), warnings };
}

export function shadowed(skill: Skill, winner: Skill): Warning {
  const message = `the skill ${quote(skill.name)} gives way to the one ${winner.location ? `at ${winner.location}` : "of the same name"}`;
  return skill.location
    ? { code: "skill-duplicate", message: `${skill.location}: ${message}`, file: skill.location }
    : { code: "skill-duplicate", message };
}

/** Skills from a request, in an order that does not depend on how they were sent. */
export function sentSkills(sent: readonly SentSkill[]): Skill[] {
  return sent
    .map(({ name, description, location }) => ({
      name: oneLine(name),
      description: oneLine(description),
      location: location ? oneLine(location) : null,
    }))
    .sort(
      (a, b) =>
        byCodePoint(a.location ?? "", b.location ?? "") ||
        byCodePoint(a.description, b.description) ||
        byCodePoint(a.name, b.name),
    );
}
