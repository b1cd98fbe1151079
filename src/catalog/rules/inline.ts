/** Holds an inline agent to the rules. It comes with one request, so it is tried in that one run. */
import { LAYERS } from "../../contract/codes.ts";
import type { Agent } from "../../engine/agent.ts";
import { closedBy, type Run, renderSection, type Section, unmet } from "../../engine/sections.ts";
import type { Work } from "../../engine/work.ts";
import { breachesOf } from "./breaches.ts";
import { type Outcomes, sampleScope } from "./outcomes.ts";
import type { Rule } from "./rule.ts";

export interface InlineRules {
  rules: readonly Rule[];
  /** Whether `omit` and `builtins: false` free the agent from the rules about a section, as they do in the catalog. */
  mayOptOut: boolean;
}

/**
 * Says which rule the run breaks first, if any. `built` has the text of the sections that are known already. The others
 * are rendered with a sample context, since the rules are about the agent and not about what its users write.
 */
export function* brokenRule(
  agent: Agent,
  run: Run,
  built: ReadonlyMap<string, string>,
  { rules, mayOptOut }: InlineRules,
): Work<string | undefined> {
  const rendered = (section: Section): string =>
    closedBy(section, run) ? "" : renderSection(section, run, sampleScope(section.layer, [section], agent, run));
  const outcomeOf = (section: Section, text: string): Outcomes => ({
    section,
    groupOf: Uint16Array.of(1),
    samples: [run],
    texts: ["", text],
  });

  const present: Outcomes[] = [];
  const optedOut: Outcomes[] = [];
  for (const section of LAYERS.flatMap((layer) => agent.sections[layer])) {
    if (!section.excluded) present.push(outcomeOf(section, built.get(section.id) ?? rendered(section)));
    else if (mayOptOut) optedOut.push(outcomeOf(section, rendered({ ...section, excluded: undefined })));
    yield;
  }

  // A rule's `agents` are the catalog's, and its `check` is about templates. An inline agent is neither.
  for (const rule of rules.filter((it) => !it.agents && it.modes.includes(run.mode) && !unmet(it.when, run))) {
    for (const breach of breachesOf({ ...rule, check: undefined }, { present, optedOut }, new Map())) {
      const fault = breach(0);
      if (fault) return `breaks the rule ${rule.id}: ${fault.message}`;
    }
    yield;
  }
  return undefined;
}
