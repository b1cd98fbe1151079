import { LRUCache } from "lru-cache";
import { type Run, type Section, unmet } from "../../engine/sections.ts";
import type { Work } from "../../engine/work.ts";
import type { Shared } from "../shared.ts";
import { createOutcomeFinder, type OutcomeFinder } from "./outcomes.ts";
import type { Rule } from "./rule.ts";
import { listTrials, namedBy } from "./trials.ts";

/** A list of trials, with what is worked out once for all the agents that are tried in it. */
export interface Suite {
  trials: readonly Run[];
  /** Each rule, with the indexes of the trials that it applies to. */
  scopes: readonly { rule: Rule; scope: readonly number[] }[];
  outcomesOf: OutcomeFinder;
}

/** Agents share a suite, unless their own sections or budget name something that the catalog's do not. */
export function createSuites({
  templates,
  rules,
}: Shared): (sections: readonly Section[], budget: boolean) => Work<Suite> {
  const suites = new LRUCache<string, Suite>({ max: 16 });
  const roleReads = [...templates.roles.values()].flatMap((role) => role.body.reads);

  return function* (sections, budget) {
    const named = { ...namedBy(rules, [...templates.sections, ...sections]), budget };
    const key = JSON.stringify(named);
    const known = suites.get(key);
    if (known) return known;

    const trials = yield* listTrials(templates, named);
    const scopes: Suite["scopes"][number][] = [];
    for (const rule of rules) {
      const applies = (trial: Run): boolean => rule.modes.includes(trial.mode) && !unmet(rule.when, trial);
      scopes.push({ rule, scope: trials.flatMap((trial, index) => (applies(trial) ? index : [])) });
      yield;
    }
    const suite = { trials, scopes, outcomesOf: createOutcomeFinder(trials, roleReads) };
    suites.set(key, suite);
    return suite;
  };
}
