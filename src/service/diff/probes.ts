/**
 * The requests in which an edit can show. Every combination of tools and restrictions would be millions, but a section
 * can tell apart only those that its gate tests or its body reads.
 */
import { CAPABILITIES, type Capability } from "../../contract/codes.ts";
import type { When } from "../../contract/fields.ts";
import type { Agent } from "../../engine/agent.ts";
import { type Body, reads } from "../../engine/sections.ts";
import type { Templates } from "../../engine/templates.ts";
import { bodiesIn, editedRoles, type Pair, remappedTools, suspectSections } from "./edits.ts";

type ProbeTool = { name: string; capability?: Capability; readOnly?: true };

/** The fields of a request beside agent, mode and model. An empty one is the agent with its own tools. */
export interface Probe {
  tools?: ProbeTool[];
  plan?: true;
  unattended?: true;
  role?: string;
}

/** Past this many capabilities, their subsets are too many to try. */
const MOST_CROSSED = 5;

/** Simplest first, so that a change is reported with the shortest request that shows it. */
export function listProbes(agents: Pair<Agent>, templates: Pair<Templates>): Probe[] {
  const roles = [...templates[1].roles.keys()].filter((name) => templates[0].roles.has(name));
  const everyTool = CAPABILITIES.map((capability) => toolFor(capability, agents[1], templates[1]));

  const probes: Probe[] = [
    {},
    ...suspectSections(agents, templates).flatMap((section) => {
      const bodies = bodiesIn(section);
      const knowsChildren = section.when.child != null || section.id === "role" || anyReads(bodies, "role");
      const telling = tellingProbes(section.when, bodies, everyTool);
      return [...telling, ...(knowsChildren ? roles.flatMap((role) => asChild(role, telling)) : [])];
    }),
    ...editedRoles(templates).flatMap(([old, { name, body }]) =>
      asChild(name, [...tellingProbes({}, [old.body, body], everyTool), { tools: everyTool }]),
    ),
    ...remappedTools(templates).map((names) => ({ tools: names.map((name) => ({ name })) })),
    ...(agents[0].toolsHash === agents[1].toolsHash ? [] : [{ tools: everyTool }]),
  ];
  const distinct = new Map(probes.map((probe) => [JSON.stringify(probe), probe]));
  return [...distinct.values()].sort((a, b) => weightOf(a) - weightOf(b));
}

/** Under the agent's own name for it, if it has one, so that an edit reads the same in every probe. */
function toolFor(capability: Capability, agent: Agent, { tools: table }: Templates): ProbeTool {
  const disabled = agent.disabledTools.map((name) => name.toLowerCase());
  const known = [...table].filter(([key, tool]) => tool.capability === capability && !disabled.includes(key));
  const own = [
    ...agent.tools.filter((tool) => tool.capability === capability && !disabled.includes(tool.name.toLowerCase())),
    ...known.flatMap(([key]) => agent.tools.filter(({ name }) => name.toLowerCase() === key)),
  ];
  return { name: (own[0] ?? known[0]?.[1])?.name ?? capability, capability };
}

function tellingProbes(when: When, bodies: readonly Body[], everyTool: readonly ProbeTool[]): Probe[] {
  const gates: (string | undefined)[] = [...(when.anyTool ?? []), ...(when.allTools ?? [])];
  const tested = everyTool.filter(
    ({ capability }) => gates.includes(capability) || anyReads(bodies, `tool.${capability}`),
  );
  const offers: Probe["tools"][] = [undefined];
  if (tested.length > 0) offers.push(...subsets(tested));
  if (gates.includes("*") || anyReads(bodies, "tools")) offers.push([], [{ name: "other_tool", readOnly: true }]);

  const states = (name: "plan" | "unattended"): (true | undefined)[] =>
    when[name] != null || anyReads(bodies, name) ? [undefined, true] : [undefined];
  return states("plan").flatMap((plan) =>
    states("unattended").flatMap((unattended) => offers.map((tools) => ({ tools, plan, unattended }))),
  );
}

function anyReads(bodies: readonly Body[], path: string): boolean {
  return bodies.some((body) => reads(body, path));
}

function asChild(role: string, probes: readonly Probe[]): Probe[] {
  return probes.map((probe) => ({ ...probe, role }));
}

/** All of them or, of many items, those of up to two and those that lack at most one. */
function subsets<T>(items: readonly T[]): T[][] {
  const all: T[][] = [[]];
  for (const item of items) all.push(...all.map((set) => [...set, item]));
  return items.length <= MOST_CROSSED ? all : all.filter(({ length }) => length <= 2 || length >= items.length - 1);
}

function weightOf({ tools, plan, unattended, role }: Probe): number {
  return (tools ? 1 + tools.length / 100 : 0) + (plan ? 2 : 0) + (unattended ? 2 : 0) + (role ? 3 : 0);
}
