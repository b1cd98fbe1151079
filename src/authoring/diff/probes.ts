/** The requests in which an edit can show: those that an edited section tells apart, by its gate or by what it reads. */
import { listRestrictions, listToolOffers } from "../../catalog/combinations.ts";
import { CAPABILITIES, type Capability } from "../../contract/codes.ts";
import type { When } from "../../contract/fields.ts";
import type { Agent } from "../../engine/agent.ts";
import { type Body, type Role, reads } from "../../engine/sections.ts";
import type { Templates } from "../../engine/templates.ts";
import type { OfferedTool } from "../../engine/tools/offered.ts";
import { bodiesIn, editedRoles, type Pair, remappedTools, suspectSections } from "./edits.ts";

/** The fields of a request beside agent, mode and model. An empty one is the agent with its own tools. */
export interface Probe {
  tools?: OfferedTool[];
  plan?: true;
  unattended?: true;
  role?: string;
}

/** Past this many capabilities, their subsets are too many to try. */
const MOST_CROSSED = 5;

/** Simplest first, so that a change is reported with the shortest request that shows it. */
export function listProbes(agents: Pair<Agent>, templates: Pair<Templates>): Probe[] {
  const roles = [...templates[1].roles.values()].filter(({ name }) => templates[0].roles.has(name));
  const everyTool = CAPABILITIES.map((capability) => toolFor(capability, agents[1], templates[1]));

  const probes: Probe[] = [
    {},
    ...suspectSections(agents, templates).flatMap((section) => {
      const bodies = bodiesIn(section);
      const knowsChildren = section.when.child != null || section.id === "role" || anyReads(bodies, "role");
      return tellingProbes(section.when, bodies, everyTool, knowsChildren ? roles : []);
    }),
    ...editedRoles(templates).flatMap(([old, role]) => [
      ...tellingProbes({}, [old.body, role.body], everyTool, [role]),
      { tools: everyTool, role: role.name },
    ]),
    ...remappedTools(templates).map((names) => ({ tools: names.map((name) => ({ name })) })),
    ...(agents[0].toolsHash === agents[1].toolsHash ? [] : [{ tools: everyTool }]),
  ];
  const distinct = new Map(probes.map((probe) => [JSON.stringify(probe), probe]));
  return [...distinct.values()].sort((a, b) => weightOf(a) - weightOf(b));
}

/** Under the agent's own name for it, if it has one, so that an edit reads the same in every probe. */
function toolFor(capability: Capability, agent: Agent, { tools: table }: Templates): OfferedTool {
  const disabled = agent.disabledTools.map((name) => name.toLowerCase());
  const known = [...table].filter(([key, tool]) => tool.capability === capability && !disabled.includes(key));
  const tools = agent.tools ?? [];
  const own = [
    ...tools.filter((tool) => tool.capability === capability && !disabled.includes(tool.name.toLowerCase())),
    ...known.flatMap(([key]) => tools.filter(({ name }) => name.toLowerCase() === key)),
  ];
  return { name: (own[0] ?? known[0]?.[1])?.name ?? capability, capability };
}

function tellingProbes(when: When, bodies: readonly Body[], everyTool: readonly OfferedTool[], roles: Role[]): Probe[] {
  const gates: (string | undefined)[] = [...(when.anyTool ?? []), ...(when.allTools ?? [])];
  const tested = everyTool.filter(
    ({ capability }) => gates.includes(capability) || anyReads(bodies, `tool.${capability}`),
  );
  const testsTools =
    tested.length > 0 || gates.includes("*") || anyReads(bodies, "tools") || anyReads(bodies, "noTools");
  const offers = testsTools ? listToolOffers(tested, "other_tool", subsets(tested.map((it) => it.capability))) : [];
  const tests = (name: "plan" | "unattended"): boolean => when[name] != null || anyReads(bodies, name);

  return listRestrictions(roles, roles)
    .filter(({ plan, unattended }) => (!plan || tests("plan")) && (!unattended || tests("unattended")))
    .flatMap(({ plan, unattended, role }) =>
      [undefined, ...offers].map((tools) => ({
        tools,
        plan: plan || undefined,
        unattended: unattended || undefined,
        role: role?.name,
      })),
    );
}

function anyReads(bodies: readonly Body[], path: string): boolean {
  return bodies.some((body) => reads(body, path));
}

/** All of them or, of many items, the pairs. */
function subsets<T>(items: readonly T[]): T[][] {
  const all: T[][] = [[]];
  for (const item of items) all.push(...all.map((set) => [...set, item]));
  return items.length <= MOST_CROSSED ? all : all.filter(({ length }) => length === 2);
}

function weightOf({ tools, plan, unattended, role }: Probe): number {
  return (tools ? 1 + tools.length / 100 : 0) + (plan ? 2 : 0) + (unattended ? 2 : 0) + (role ? 3 : 0);
}
