import type { Keep, LayerName } from "../contract/codes.ts";
import { fieldError, listNames } from "../contract/error.ts";
import type { Warning } from "../contract/replies.ts";
import type { Agent } from "./agent.ts";
import { type Cuttable, listCuttables, pinnedVariable } from "./cuts.ts";
import { type Count, type Draft, draftSections, joinDrafts, type Layer } from "./layer.ts";
import { type ModelFacts, scaleTokens } from "./models.ts";
import { bodiesOf, type Run, reads, renderSection, type Scope, type Section } from "./sections.ts";
import type { Work } from "./work.ts";

export interface Fitting {
  layer: LayerName;
  budget: number;
  agent: Agent;
  run: Run;
  scope: Scope;
  facts: ModelFacts;
  cutMark: string;
  /** May stop early, with a count above `enough`. */
  count(text: string, enough: number): Work<Count>;
}

/** What is given up, on top of all the steps before it. */
type Step = { drop: Section } | { cut: Cuttable; kept: number };

/**
 * Gives up as little as it can, in a fixed order: polish, then files and skills, then normal sections. Each step only
 * shortens the text, so the first that fits is found by halving. Only a text that was counted and fits is returned.
 */
export function* fitToBudget(fitting: Fitting): Work<Layer> {
  const { layer, budget, agent, run, scope, facts } = fitting;
  const whole = yield* draftSections(agent.sections[layer], run, scope);

  function* attempt(steps: readonly Step[]): Work<Layer | undefined> {
    const result = joinDrafts(yield* redraft(whole, steps, fitting));
    result.count = yield* fitting.count(result.text, (budget + 1) / facts.tokenFactor);
    if (scaleTokens(result.count.tokens, facts) > budget) return undefined;
    result.warnings = steps.map((step) => warningFor(step, layer));
    return result;
  }

  const uncut = yield* attempt([]);
  if (uncut) return uncut;
  const steps = yield* planSteps(whole, fitting);
  const found = yield* firstFit(steps.length, (index) => attempt(steps.slice(0, index + 1)));
  if (!found || (layer === "prefix" && !found.layer.text)) throw overBudget(whole, fitting);

  // The step that made it fit may have been more than was needed: keep as much of that file or list as there is room for.
  const last = steps[found.index];
  if (!last || !("cut" in last)) return found.layer;
  const before = steps.slice(0, found.index);
  const { length } = last.cut;
  const longer = yield* firstFit(length - 1, (index) =>
    attempt([...before, { cut: last.cut, kept: length - 1 - index }]),
  );
  return (longer ?? found).layer;
}

function overBudget(whole: readonly Draft[], { layer, budget }: Fitting): Error {
  const ids = whole.flatMap(({ section, text }) => (text && section.keep === "essential" ? section.id : []));
  const what = ids.length > 0 ? `the essential sections (${listNames(ids, 20)})` : "any section";
  return fieldError(`budget.${layer}`, `${budget} tokens cannot hold ${what}`, "over-budget");
}

function* planSteps(whole: readonly Draft[], fitting: Fitting): Work<Step[]> {
  const { layer, agent, run, scope, cutMark } = fitting;
  const present = (keep: Keep): Draft[] => whole.filter(({ section, text }) => text && section.keep === keep);
  const dropping = (drafts: readonly Draft[]): Step[] => drafts.map(({ section }) => ({ drop: section })).reverse();
  const normal = present("normal");
  const cuts = listCuttables(layer, scope, cutMark, agent.pinnedSkills).map((cut) => ({ cut, kept: 0 }));

  // A section may read what it does not print, such as skills that a tool searches. To cut those would be no cut.
  const printed = new Set<string>();
  for (const variable of new Set(cuts.map(({ cut }) => cut.variable))) {
    const ofVariable = cuts.filter(({ cut }) => cut.variable === variable);
    const drafts = yield* redraft(normal, ofVariable, fitting);
    if (drafts.some(({ text }, index) => text !== normal[index]?.text)) printed.add(variable);
  }

  const pinned = pinnedVariable(layer, scope, agent.pinnedSkills);
  const holdsPinned = ({ section }: Draft): boolean => pinned !== undefined && sectionReads(section, run, pinned);
  return [
    ...dropping(present("polish")),
    ...cuts.filter(({ cut }) => printed.has(cut.variable)),
    ...dropping(normal.filter((draft) => !holdsPinned(draft))),
    ...dropping(normal.filter(holdsPinned)),
  ];
}

/** Renders again only the sections that read something that was cut. Essential ones stay as they were. */
function* redraft(whole: readonly Draft[], steps: readonly Step[], { run, scope }: Fitting): Work<Draft[]> {
  const dropped = new Set<Section>();
  const variables = new Set<string>();
  let cutScope = scope;
  for (const step of steps) {
    if ("drop" in step) dropped.add(step.drop);
    else {
      cutScope = step.cut.cut(cutScope, step.kept);
      variables.add(step.cut.variable);
    }
  }
  const drafts: Draft[] = [];
  for (const draft of whole) {
    const { section, text } = draft;
    const stale =
      text && section.keep !== "essential" && variables.values().some((it) => sectionReads(section, run, it));
    const left = dropped.has(section) ? "" : stale ? renderSection(section, run, cutScope) : text;
    drafts.push(left === text ? draft : { section, reason: left ? "included" : "budget", text: left });
    if (stale) yield;
  }
  return drafts;
}

function sectionReads(section: Section, run: Run, variable: string): boolean {
  return bodiesOf(section, run).some((body) => reads(body, variable));
}

function* firstFit(
  count: number,
  attempt: (index: number) => Work<Layer | undefined>,
): Work<{ index: number; layer: Layer } | undefined> {
  let best: { index: number; layer: Layer } | undefined;
  for (let low = 0, high = count; low < high;) {
    const index = (low + high) >> 1;
    const layer = yield* attempt(index);
    if (layer) {
      best = { index, layer };
      high = index;
    } else low = index + 1;
    yield;
  }
  return best;
}

function warningFor(step: Step, layer: LayerName): Warning {
  if ("cut" in step) return step.cut.warning(step.kept);
  return { code: "budget-section-dropped", message: `The ${layer} budget leaves out the section ${step.drop.id}.` };
}
