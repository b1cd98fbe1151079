import { AUDIENCES, CAPABILITIES, type Capability, MODES, RUN_KINDS } from "../../contract/codes.ts";
import { lineageOf } from "../../engine/models.ts";
import type { Role, Situation } from "../../engine/sections.ts";
import type { Templates } from "../../engine/templates.ts";
import { filterTools, type OfferedTool, type ToolSet } from "../../engine/tools.ts";

type Restriction = Pick<Situation, "plan" | "unattended" | "role">;

/**
 * The situations that a catalog is tried in, simplest first so that a failure names a short one: every mode, variant
 * and restriction, with the tool sets that tell gates apart. Audience and run kind gate only the later layers, so
 * they vary with the two plainest tool sets and the fallback variant.
 */
export function listTrials(templates: Templates): Situation[] {
  const free: Restriction = { plan: false, unattended: false, role: undefined };
  const roles: (Role | undefined)[] = [...templates.roles.values()];
  const restrictions: Restriction[] = [
    free,
    { ...free, plan: true },
    { ...free, unattended: true },
    { ...free, plan: true, unattended: true },
    ...roles.map((role) => ({ ...free, role })),
    { plan: true, unattended: true, role: roles.find((role) => role?.access === "all") },
  ];
  const models = templates.models.variants.map((variant) => ({
    variant,
    lineage: lineageOf(variant, templates.models.variants),
  }));
  models.sort((a, b) => Number(b.variant === "fallback") - Number(a.variant === "fallback"));

  const everyRun = RUN_KINDS.flatMap((runKind) => AUDIENCES.map((audience) => ({ runKind, audience })));

  const trials: Situation[] = [];
  for (const { plan, unattended, role } of restrictions) {
    for (const [index, tools] of toolSetsUnder({ plan, unattended, role }, templates).entries()) {
      for (const model of models) {
        for (const { runKind, audience } of index < 2 && model === models[0] ? everyRun : [OPEN_RUN]) {
          for (const mode of MODES) trials.push({ mode, model, tools, plan, unattended, role, audience, runKind });
        }
      }
    }
  }
  return trials;
}

/** Opens the most gates. */
const OPEN_RUN = { runKind: "heartbeat", audience: "private" } as const;

/** None, all, an unknown one, each capability alone, and all but each. */
function toolSetsUnder({ plan, unattended, role }: Restriction, templates: Templates): ToolSet[] {
  const toolFor = (capability: Capability): OfferedTool => ({ name: `my_${capability.replace("-", "_")}`, capability });
  const all = CAPABILITIES.map(toolFor);
  const offers = [
    [],
    all,
    [{ name: "my_other", readOnly: true }],
    ...all.map((tool) => [tool]),
    ...all.map((tool) => all.filter((it) => it !== tool)),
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
