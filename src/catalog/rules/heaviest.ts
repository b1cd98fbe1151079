/** Fitting a budget is too slow for every trial, and it cuts deepest where the text is longest. This finds those. */
import { type Run, reads, type Section } from "../../engine/sections.ts";
import type { Work } from "../../engine/work.ts";
import type { Outcomes } from "./outcomes.ts";

const FILES_AND_SKILLS = ["agent.persona", "agent.instructions", "agent.team", "agent.skills", "private"];

/** What is left at each stage of a budget's cuts. The trial that is longest at one need not be at the next. */
const STAGES: ((section: Section) => boolean)[] = [
  () => true,
  ({ keep }) => keep !== "polish",
  ({ keep, body }) => keep === "essential" || (keep === "normal" && !FILES_AND_SKILLS.some((it) => reads(body, it))),
  ({ keep }) => keep === "essential",
];

export interface Scales {
  count(text: string): Work<{ tokens: number }>;
  /** By trial, the tokens of its model for each one that is counted. */
  factors: readonly number[];
}

/** For each scope, mode and stage, the index of the trial in which these sections take the most tokens. */
export function* heaviestTrials(
  sections: readonly Outcomes[],
  trials: readonly Run[],
  scopes: readonly (readonly number[])[],
  { count, factors }: Scales,
): Work<number[]> {
  const counted: (Outcomes & { tokens: number[] })[] = [];
  for (const outcomes of sections) {
    const tokens: number[] = [];
    for (const text of outcomes.texts) tokens.push((yield* count(text)).tokens);
    counted.push({ ...outcomes, tokens });
  }

  const found = new Set<number>();
  for (const isLeft of STAGES) {
    const sums = new Float64Array(trials.length);
    for (const { groupOf, tokens } of counted.filter(({ section }) => isLeft(section))) {
      for (let at = 0; at < sums.length; at++) sums[at] = (sums[at] ?? 0) + (tokens[groupOf[at] ?? 0] ?? 0);
    }
    const weightOf = (index: number): number => (sums[index] ?? 0) * (factors[index] ?? 1);
    for (const scope of scopes) {
      const byMode = new Map<string | undefined, number>();
      for (const index of scope) {
        const mode = trials[index]?.mode;
        const best = byMode.get(mode);
        if (best === undefined || weightOf(index) > weightOf(best)) byMode.set(mode, index);
      }
      for (const index of byMode.values()) found.add(index);
    }
    yield;
  }
  return [...found].sort((a, b) => a - b);
}
