/** What differs in two catalogs' definitions. This only says where to look: whether bytes change is found by rendering. */
import type { LayerName } from "../../contract/codes.ts";
import type { Agent } from "../../engine/agent.ts";
import { fingerprint } from "../../engine/digest.ts";
import { type Body, type Role, reads, type Section } from "../../engine/sections.ts";
import type { Templates } from "../../engine/templates.ts";

export type Pair<T> = readonly [before: T, after: T];

/** The old and the new form of each section of a layer that was added, removed or edited, or whose data was. */
export function editedSections(agents: Pair<Agent>, layer: LayerName): Section[] {
  const [before = [], after = []] = agents.map((agent) =>
    agent.sections[layer]
      .filter((section) => !section.excluded)
      .map((section) => ({ section, print: sectionPrint(section, agent) })),
  );
  const lacking = (side: typeof before, other: typeof before): Section[] => {
    const prints = new Set(other.map(({ print }) => print));
    return side.flatMap(({ section, print }) => (prints.has(print) ? [] : section));
  };
  return [...lacking(before, after), ...lacking(after, before)];
}

/** The edited prefix sections, and the unedited ones that may now come out otherwise. */
export function suspectSections(agents: Pair<Agent>, templates: Pair<Templates>): Section[] {
  const edited = editedSections(agents, "prefix");
  const present = agents[1].sections.prefix.filter((section) => !section.excluded);
  // A budget may cut any section, and one that moves may pass any other.
  const moved = edited.some((a) => edited.some((b) => a.id === b.id && a.order !== b.order));
  if (moved || agents.some(({ budget }) => budget.prefix)) return [...edited, ...present];

  const [before, after] = templates.map(({ models }) => fingerprint([models.variants, [...models.aliases]]));
  const byModel = ({ variants, when, body }: Section): boolean =>
    variants.size > 0 || when.variants != null || reads(body, "variant");
  return before === after ? edited : [...edited, ...present.filter(byModel)];
}

/** The roles that both catalogs have, and that differ. */
export function editedRoles([before, after]: Pair<Templates>): Pair<Role>[] {
  const print = (role: Role): string => fingerprint([role.access, wordsOf(role.body)]);
  return [...after.roles.values()].flatMap((role) => {
    const old = before.roles.get(role.name);
    return old && print(old) !== print(role) ? [[old, role] as const] : [];
  });
}

/** Tool lists that `tools.yaml` now reads otherwise: a name with another capability, or names in another rank. */
export function remappedTools([before, after]: Pair<Templates>): string[][] {
  const moved = [...new Map([...before.tools, ...after.tools])].filter(
    ([key]) => before.tools.get(key)?.capability !== after.tools.get(key)?.capability,
  );
  const kept = [...after.tools].filter(([key, tool]) => before.tools.get(key)?.capability === tool.capability);
  const rankBefore = (key: string): number => before.tools.get(key)?.rank ?? 0;
  const swapped = kept.flatMap(([key, tool]) => {
    const overtaken = kept.find(
      ([otherKey, other]) =>
        other.capability === tool.capability && other.rank > tool.rank && rankBefore(otherKey) < rankBefore(key),
    );
    return overtaken ? [[tool.name, overtaken[1].name]] : [];
  });
  return [...moved.map(([, { name }]) => [name]), ...swapped];
}

export function editedAliases([{ models: before }, { models: after }]: Pair<Templates>): string[] {
  const names = new Set([...before.aliases.keys(), ...after.aliases.keys()]);
  return [...names].filter((name) => before.aliases.get(name) !== after.aliases.get(name));
}

export function bodiesIn(section: Section): Body[] {
  return [section.body, ...section.variants.values()];
}

function sectionPrint(section: Section, agent: Agent): string {
  const { id, title, modes, order, keep, when, gap, variants } = section;
  const bodies = bodiesIn(section);
  const isRead = (path: string): boolean => bodies.some((body) => reads(body, path));
  const data = [
    Object.values(agent.views).map((view) => Object.entries(view).filter(([field]) => isRead(`agent.${field}`))),
    isRead("private") && agent.private,
    isRead("heartbeat") && agent.heartbeat,
  ];
  return fingerprint([id, title, modes, order, keep, when, gap, [...variants.keys()], bodies.map(wordsOf), data]);
}

function wordsOf(body: Body): string[] {
  return body.sources.length > 0 ? body.sources.map(({ text }) => text.trimStart()) : [body.render({})];
}
