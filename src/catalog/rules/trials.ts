import {
  AUDIENCES,
  type Audience,
  CAPABILITIES,
  type Capability,
  MODES,
  RUN_KINDS,
  type RunKind,
} from "../../contract/codes.ts";
import type { When } from "../../contract/fields.ts";
import { lineageOf } from "../../engine/models.ts";
import { type Run, reads, type Section } from "../../engine/sections.ts";
import type { Templates } from "../../engine/templates.ts";
import { filterTools, type ToolSet } from "../../engine/tools/filter.ts";
import type { Work } from "../../engine/work.ts";
import { listRestrictions, listToolOffers, type Restrictions } from "../combinations.ts";

/** What rules and sections single out, and trials must therefore cross with everything else. */
export interface Named {
  runKinds: RunKind[];
  audiences: Audience[];
  /** The least that opens each gate that asks for several tools. */
  toolSets: Capability[][];
  /** A budget must hold the longest role under every restriction, though no gate tells roles apart. */
  budget: boolean;
}

export function namedBy(rules: readonly { when: When }[], sections: readonly Section[]): Omit<Named, "budget"> {
  const gates = [...rules, ...sections].map(({ when }) => when);
  // A body that reads one of these may branch on any of its values.
  const isRead = (variable: string): boolean =>
    sections.some(({ body, variants }) => [body, ...variants.values()].some((it) => reads(it, variable)));
  const [kindRead, audienceRead] = [isRead("runKind"), isRead("audience")];
  const toolSets = gates
    .flatMap(({ allTools, anyTool }) => (allTools ? (anyTool ?? ["*"]).map((one) => [one, ...allTools]) : []))
    .map((needs) => CAPABILITIES.filter((capability) => needs.includes(capability)))
    .filter((set) => set.length > 1);
  // A heartbeat with a private audience opens the most gates, so it is always tried.
  return {
    runKinds: RUN_KINDS.filter(
      (it) => it === "heartbeat" || kindRead || gates.some((gate) => gate.runKinds?.includes(it)),
    ),
    audiences: AUDIENCES.filter(
      (it) => it === "private" || audienceRead || gates.some((gate) => gate.audiences?.includes(it)),
    ),
    toolSets: [...new Map(toolSets.map((set) => [set.join(), set])).values()],
  };
}

/**
 * The runs that a catalog is tried in, simplest first so that a failure names a short one: every mode, variant
 * and restriction, with the tool sets that tell gates apart and the audiences and run kinds that are named. The other
 * audiences and run kinds vary only with the two plainest tool sets and the fallback variant.
 */
export function* listTrials(templates: Templates, named: Named): Work<Run[]> {
  const roles = [...templates.roles.values()];
  const widest = roles.find((role) => role.access === "all") ?? roles[0];
  const restrictions = [
    ...listRestrictions(roles, widest ? [widest] : []),
    ...(named.budget ? roles.map((role) => ({ plan: true, unattended: true, role })) : []),
  ];
  const models = templates.models.variants.map((variant) => ({
    variant,
    lineage: lineageOf(variant, templates.models.variants),
  }));
  models.sort((a, b) => Number(b.variant === "fallback") - Number(a.variant === "fallback"));

  const everyRun = RUN_KINDS.flatMap((runKind) => AUDIENCES.map((audience) => ({ runKind, audience })));
  const namedRuns = everyRun.filter(
    (it) => named.runKinds.includes(it.runKind) && named.audiences.includes(it.audience),
  );

  const trials: Run[] = [];
  for (const { plan, unattended, role } of restrictions) {
    for (const [index, tools] of toolSetsUnder({ plan, unattended, role }, templates, named).entries()) {
      for (const model of models) {
        for (const { runKind, audience } of index < 2 && model === models[0] ? everyRun : namedRuns) {
          for (const mode of MODES) trials.push({ mode, model, tools, plan, unattended, role, audience, runKind });
        }
      }
    }
    yield;
  }
  return trials;
}

function toolSetsUnder({ plan, unattended, role }: Restrictions, templates: Templates, named: Named): ToolSet[] {
  const all = CAPABILITIES.map((capability) => ({ name: `my_${capability.replace("-", "_")}`, capability }));
  const offers = listToolOffers(all, "my_other", named.toolSets);
  const filters = {
    disabled: new Set<string>(),
    plan,
    unattended,
    mayDelegate: !role,
    access: role?.access ?? "all",
  };
  return [
    ...new Map(offers.map((offer) => filterTools(offer, templates, filters)).map((set) => [set.id, set])).values(),
  ];
}

export function describeTrial(
  agent: string,
  { mode, model, tools, plan, unattended, role, audience, runKind }: Run,
): string {
  const capabilities = Object.keys(tools.byCapability).sort();
  const toolList =
    capabilities.length === CAPABILITIES.length
      ? "all"
      : capabilities.join(" ") || (tools.names.length > 0 ? "one unknown" : "none");
  const flags = [plan && "plan", unattended && "unattended", role && `role ${role.name}`].filter(Boolean);
  return [
    `agent ${agent}`,
    `mode ${mode}`,
    `variant ${model.variant}`,
    `tools [${toolList}]`,
    ...flags,
    `${runKind} run`,
    `${audience} audience`,
  ].join(", ");
}
