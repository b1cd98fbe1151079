/** Holds an agent to the rules as its own budget leaves it. What a budget cuts nobody chose, so that is no opting out. */
import { LAYERS } from "../../contract/codes.ts";
import { PromptgateError } from "../../contract/error.ts";
import type { Agent } from "../../engine/agent.ts";
import { type Fitting, fitToBudget } from "../../engine/budget.ts";
import { type Model, type ModelTable, routeModel } from "../../engine/models.ts";
import type { Run } from "../../engine/sections.ts";
import type { Templates } from "../../engine/templates.ts";
import type { Work } from "../../engine/work.ts";
import type { Fault } from "../fault.ts";
import { type AgentOutcomes, breachesOf } from "./breaches.ts";
import { heaviestTrials } from "./heaviest.ts";
import { type Outcomes, sampleScope } from "./outcomes.ts";
import type { Suite } from "./suite.ts";
import { describeTrial } from "./trials.ts";

export type CreateMeter = () => Fitting["count"];

type Failure = Pick<Fault, "message" | "example">;

/** Gives each way in which the budget fails. The suite's scopes are those of this agent's rules. */
export type CheckBudget = (agent: Agent, sections: AgentOutcomes, suite: Suite) => Work<Failure[]>;

export function createBudgetCheck({ models, tools, cutMark }: Templates, createMeter: CreateMeter): CheckBudget {
  const costliest = costliestModels(models);
  const modelOf = (trial: Run): Model => costliest.get(trial.model.variant) ?? routeModel(undefined, models);

  /** The sections as they come out in this one trial, which in the result has the index 0. */
  function* withinBudget(agent: Agent, present: readonly Outcomes[], index: number, trial: Run): Work<Outcomes[]> {
    const fitted = new Map<string, string>();
    for (const layer of LAYERS) {
      const budget = agent.budget[layer];
      const own = present.filter(({ section }) => section.layer === layer);
      // An empty layer is not the budget's doing.
      if (!budget || !own.some(({ texts, groupOf }) => texts[groupOf[index] ?? 0])) continue;
      const scope = sampleScope(
        layer,
        own.map(({ section }) => section),
        agent,
        trial,
      );
      const { facts } = modelOf(trial);
      const count = createMeter();
      const { text, parts } = yield* fitToBudget({
        layer,
        budget,
        agent,
        run: trial,
        scope,
        facts,
        cutMark,
        count,
      });
      for (const { id, start, end } of parts) fitted.set(id, text.slice(start, end));
    }
    return present.map(({ section, texts, groupOf }) => ({
      section,
      groupOf: Uint16Array.of(1),
      samples: [trial],
      texts: ["", fitted.get(section.id) ?? texts[groupOf[index] ?? 0] ?? ""],
    }));
  }

  return function* (agent, { present, optedOut }, { trials, scopes }) {
    const layers = LAYERS.filter((layer) => agent.budget[layer]);
    if (layers.length === 0) return [];
    const essential = new Set(present.flatMap(({ section }) => (section.keep === "essential" ? section.id : [])));
    const atRisk = scopes.filter(
      ({ rule }) => rule.requireText.length > 0 || rule.require.some((id) => !essential.has(id)),
    );
    const ranges = [[...trials.keys()], ...atRisk.map(({ scope }) => scope)];
    const scales = {
      count: (text: string) => createMeter()(text, Number.POSITIVE_INFINITY),
      factors: trials.map((it) => modelOf(it).facts.tokenFactor),
    };
    const indexes = new Set<number>();
    for (const layer of layers) {
      const own = present.filter(({ section }) => section.layer === layer);
      for (const index of yield* heaviestTrials(own, trials, ranges, scales)) indexes.add(index);
    }

    const failures: Failure[] = [];
    for (const index of indexes) {
      const trial = trials[index] as Run;
      const { id, facts } = modelOf(trial);
      const example = `${describeTrial(agent.id, trial)}${facts.tokenFactor === 1 ? "" : `, model ${id}`}`;
      try {
        const sections = { present: yield* withinBudget(agent, present, index, trial), optedOut };
        for (const { rule } of atRisk.filter(({ scope }) => scope.includes(index))) {
          // The built-in checks are about what templates say, to which a cut adds nothing.
          for (const breach of breachesOf({ ...rule, check: undefined }, sections, tools)) {
            const fault = breach(0);
            if (fault) failures.push({ message: `rule ${rule.id}: within the budget, ${fault.message}`, example });
          }
        }
      } catch (error) {
        if (!(error instanceof PromptgateError)) throw error;
        return [{ message: error.message, example }];
      }
    }
    return failures;
  };
}

/** A budget is in the model's own tokens. For each variant, this is the known model that takes the most for a text. */
function costliestModels(table: ModelTable): Map<string, Model> {
  const models = [...table.variants, ...table.facts.keys()].map((id) => routeModel(id, table));
  return new Map(models.sort((a, b) => a.facts.tokenFactor - b.facts.tokenFactor).map((it) => [it.variant, it]));
}
