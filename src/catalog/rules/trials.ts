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
import { type Role, reads, type Section, type Situation } from "../../engine/sections.ts";
import type { Templates } from "../../engine/templates.ts";
import { filterTools, type OfferedTool, type ToolSet } from "../../engine/tools.ts";
import type { Work } from "../../engine/work.ts";

type Restriction = Pick<Situation, "plan" | "unattended" | "role">;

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
 * The situations that a catalog is tried in, simplest first so that a failure names a short one: every mode, variant
 * and restriction, with the tool sets that tell gates apart and the audiences and run kinds that are named. The other
 * audiences and run kinds vary only with the two plainest tool sets and the fallback variant.
 */
export function* listTrials(templates: Templates, named: Named): Work<Situation[]> {
  const free: Restriction = { plan: false, unattended: false, role: undefined };
  const limits = [{ plan: true }, { unattended: true }, { plan: true, unattended: true }];
  const roles: (Role | undefined)[] = [...templates.roles.values()];
  const widest = roles.find((role) => role?.access === "all") ?? roles[0];
  const restrictions: Restriction[] = [
    free,
    ...limits.map((limit) => ({ ...free, ...limit })),
    ...roles.map((role) => ({ ...free, role })),
    ...limits.map((limit) => ({ ...free, ...limit, role: widest })),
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

  const trials: Situation[] = [];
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

/** None, all, an unknown one, each capability alone, all but each, and those that are named. */
function toolSetsUnder({ plan, unattended, role }: Restriction, templates: Templates, named: Named): ToolSet[] {
  const toolFor = (capability: Capability): OfferedTool => ({ name: `my_${capability.replace("-", "_")}`, capability });
  const all = CAPABILITIES.map(toolFor);
  const offers = [
    [],
    all,
    [{ name: "my_other", readOnly: true }],
    ...all.map((tool) => [tool]),
    ...all.map((tool) => all.filter((it) => it !== tool)),
    ...named.toolSets.map((set) => set.map(toolFor)),
  ];
  const filters = {
    disabled: new Set<string>(),
    plan,
    nobodyToAsk: unattended,
    mayDelegate: !role,
    access: role?.access ?? "all",
    parentTools: undefined,
  };
  return [
    ...new Map(
      offers.map((offer) => filterTools(offer, templates.tools, filters)).map((set) => [set.id, set]),
    ).values(),
  ];
}

export function describeTrial(
  agent: string,
  { mode, model, tools, plan, unattended, role, audience, runKind }: Situation,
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
