import { LAYERS } from "../../contract/codes.ts";
import type { Warning } from "../../contract/replies.ts";
import type { Agent } from "../../engine/agent.ts";
import type { Run, Section } from "../../engine/sections.ts";
import type { Work } from "../../engine/work.ts";
import { CatalogError, type Fault, faultsOf } from "../fault.ts";
import type { Shared } from "../shared.ts";
import { breachesOf, type Place } from "./breaches.ts";
import { type CreateMeter, createBudgetCheck } from "./budget.ts";
import { emptyPrefixes } from "./empty-prefix.ts";
import type { Outcomes } from "./outcomes.ts";
import { createSuites } from "./suite.ts";
import { describeTrial } from "./trials.ts";

/** Throws its faults, and returns its warnings. `budgetAt` is where the agent's budget is written. */
export type CheckAgent = (agent: Agent, budgetAt: Place) => Work<Warning[]>;

/** Renders an agent in every trial, and holds it to the rules. What agents have in common is worked out once. */
export function* createChecker(shared: Shared, createMeter: CreateMeter): Work<CheckAgent> {
  const { templates } = shared;
  const suiteFor = createSuites(shared);
  const idle = (yield* suiteFor([], false)).scopes.filter(({ scope }) => scope.length === 0);
  if (idle.length > 0) {
    const why = "no run can meet its `when`, so it would never apply";
    throw new CatalogError(idle.map(({ rule: { id, file, line } }) => ({ file, line, message: `rule ${id}: ${why}` })));
  }
  const checkBudget = createBudgetCheck(templates, createMeter);
  const inForce = (section: Section): Section =>
    templates.sections.find(({ body }) => body === section.body) ?? { ...section, excluded: undefined };

  return function* (agent, budgetAt) {
    const sections = LAYERS.flatMap((layer) => agent.sections[layer]);
    const suite = yield* suiteFor(sections, Boolean(agent.budget.prefix));
    const { trials, outcomesOf } = suite;
    const scopes = suite.scopes.filter(({ rule }) => rule.agents?.includes(agent.id) ?? true);
    const faults: Fault[] = [];
    const present: Outcomes[] = [];
    const optedOut: Outcomes[] = [];
    for (const section of sections) {
      try {
        (section.excluded ? optedOut : present).push(yield* outcomesOf(inForce(section), agent));
      } catch (error) {
        const found = faultsOf(error);
        if (section.excluded) optedOut.push({ section, groupOf: new Uint16Array(), samples: [], texts: [] });
        else faults.push(...found);
      }
    }
    if (faults.length > 0) throw new CatalogError(faults);

    for (const { rule, scope } of scopes) {
      for (const breach of breachesOf(rule, { present, optedOut }, templates.tools)) {
        const trial = scope.find(breach);
        const fault = trial === undefined ? undefined : breach(trial);
        if (fault)
          faults.push({
            ...fault,
            message: `rule ${rule.id}: ${fault.message}`,
            example: describeTrial(agent.id, trials[trial ?? 0] as Run),
          });
      }
      yield;
    }
    if (faults.length > 0) throw new CatalogError(faults);

    const failures = yield* checkBudget(agent, { present, optedOut }, { ...suite, scopes });
    if (failures.length > 0) throw new CatalogError(failures.map((failure) => ({ ...budgetAt, ...failure })));
    return emptyPrefixes(agent, present, trials);
  };
}

/**
 * A rule about an agent or a section that does not exist would hold for ever, whatever it was meant to guard. `ids` has
 * the faulty agents too. While there is one, it may be the owner of any section.
 */
export function danglingRules({ rules }: Shared, ids: ReadonlySet<string>, sound: ReadonlyMap<string, Agent>): Fault[] {
  const sections = new Set(
    [...sound.values()].flatMap((agent) => LAYERS.flatMap((layer) => agent.sections[layer].map(({ id }) => id))),
  );
  const isMissing = (section: string): boolean => sound.size === ids.size && !sections.has(section);
  return rules.flatMap(({ id, file, line, ...rule }) =>
    [
      ...(rule.agents ?? []).filter((name) => !ids.has(name)).map((name) => `agent "${name}"`),
      ...rule.forbid.filter(isMissing).map((name) => `section "${name}"`),
    ].map((what) => ({ file, line, message: `rule ${id}: there is no ${what}` })),
  );
}
