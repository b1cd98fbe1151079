/** What an edit to a catalog does to the prefixes that go out. Both are rendered by the code that builds them. */
import { type LayerName, MODES, type Mode } from "../../contract/codes.ts";
import type { Agent } from "../../engine/agent.ts";
import { fingerprint } from "../../engine/digest.ts";
import { FALLBACK } from "../../engine/models.ts";
import type { Rollout } from "../../engine/rollout.ts";
import { byCodePoint } from "../../engine/text.ts";
import { type Change, type ChangeLog, createChangeLog, type DiffCase } from "./changes.ts";
import { editedAliases, editedSections, type Pair } from "./edits.ts";
import { editsBetween } from "./patches.ts";
import { listProbes } from "./probes.ts";
import { openSide, type Side } from "./side.ts";

export type { Change, DiffCase };

export interface Names {
  added: string[];
  removed: string[];
}

/** A prefix whose bytes change, so that the provider's cached copy is of no more use. Null tokens are a refusal. */
export interface ColdPrefix extends DiffCase {
  before: number | null;
  after: number | null;
}

export interface Refusal extends DiffCase {
  message: string;
}

export type RolloutLine = Pick<Rollout, "to" | "share">;

export interface CatalogDiff {
  agents: Names;
  roles: Names;
  variants: Names;
  /** Agents that get another mode when a request names none. */
  defaultModes: { agent: string; before: Mode; after: Mode }[];
  /** Agents whose rollout begins, ends or changes. Null is no rollout. */
  rollouts: { agent: string; before: RolloutLine | null; after: RolloutLine | null }[];
  changes: Change[];
  /** For each agent, mode and variant, the simplest request whose prefix changes. */
  cold: ColdPrefix[];
  /** Requests that got a prefix before and get none now, one for each agent and cause. */
  refused: Refusal[];
  /** Edited sections after the prefix. They are only named: they depend on the caller's context, and may be private. */
  later: { agent: string; layer: LayerName; section: string }[];
  /** The variants and aliases that were tried. */
  tried: string[];
}

/** Throws a `CatalogError` if either does not load. Rules are not applied. */
export function diffCatalogs(oldFolder: string, newFolder: string): CatalogDiff {
  const sides = [openSide(oldFolder), openSide(newFolder)] as const;
  const [{ catalog: before }, { catalog: after }] = sides;
  const templates = [before.templates, after.templates] as const;
  const models = [...templates.flatMap(({ models }) => models.variants), ...editedAliases(templates)];
  // The fallback is first, so that an example names a model only where it must.
  const tried = [...new Set([FALLBACK, ...models.sort(byCodePoint)])];

  const printOf = (agent: Agent, hash: string): string =>
    fingerprint([hash, agent.hash, agent.toolsHash, agent.budget, agent.mode]);
  const touched = [...after.agents.values()].flatMap((agent): Pair<Agent>[] => {
    const old = before.agents.get(agent.id);
    return old && printOf(old, templates[0].hash) !== printOf(agent, templates[1].hash) ? [[old, agent]] : [];
  });

  const log = createChangeLog();
  const compared = touched.map((agents) => compareAgent(sides, agents, tried, log));
  return {
    agents: namesBetween([...before.agents.keys()], [...after.agents.keys()]),
    roles: namesBetween([...templates[0].roles.keys()], [...templates[1].roles.keys()]),
    variants: namesBetween(templates[0].models.variants, templates[1].models.variants),
    defaultModes: touched
      .map(([old, agent]) => ({ agent: agent.id, before: old.mode ?? "full", after: agent.mode ?? "full" }))
      .filter(({ before, after }) => before !== after),
    rollouts: [...after.agents.keys()]
      .map((agent) => ({ agent, before: lineOf(before.rollouts.get(agent)), after: lineOf(after.rollouts.get(agent)) }))
      .filter(({ before, after }) => fingerprint(before) !== fingerprint(after)),
    changes: log.list(),
    cold: compared.flatMap(({ cold }) => cold),
    refused: compared.flatMap(({ refused }) => refused),
    later: touched.flatMap(laterEdits),
    tried,
  };
}

function lineOf(rollout: Rollout | undefined): RolloutLine | null {
  return rollout ? { to: rollout.to, share: rollout.share } : null;
}

function compareAgent(
  sides: Pair<Side>,
  agents: Pair<Agent>,
  variants: string[],
  log: ChangeLog,
): Pick<CatalogDiff, "cold" | "refused"> {
  const renderers = [sides[0].rendererFor(agents[0]), sides[1].rendererFor(agents[1])] as const;
  const cases = listProbes(agents, [sides[0].catalog.templates, sides[1].catalog.templates]).flatMap((request) =>
    MODES.flatMap((mode) => variants.map((variant) => ({ agent: agents[1].id, mode, variant, request }))),
  );
  const cold = new Map<string, ColdPrefix>();
  const refused = new Map<string, Refusal>();
  for (const diffCase of cases) {
    const [before, after] = [renderers[0](diffCase), renderers[1](diffCase)];
    if (before.text === after.text) continue;
    const key = `${diffCase.mode} ${diffCase.variant}`;
    if (!cold.has(key)) cold.set(key, { ...diffCase, before: before.tokens(), after: after.tokens() });
    const message = after.refusal?.message;
    if (message && !refused.has(message)) refused.set(message, { ...diffCase, message });
    // Any other refusal would read as though every section had been deleted.
    if ([before, after].every(({ refusal }) => !refusal || refusal.code === "empty-prefix"))
      for (const edit of editsBetween([before, after])) log.note(edit, diffCase);
  }
  return {
    cold: [...cold.values()].sort((a, b) => MODES.indexOf(a.mode) - MODES.indexOf(b.mode)),
    refused: [...refused.values()],
  };
}

function laterEdits(agents: Pair<Agent>): CatalogDiff["later"] {
  return (["session", "turn"] as const).flatMap((layer) => {
    const ids = new Set(editedSections(agents, layer).map(({ id }) => id));
    return [...ids].map((section) => ({ agent: agents[1].id, layer, section }));
  });
}

function namesBetween(before: readonly string[], after: readonly string[]): Names {
  return {
    added: after.filter((name) => !before.includes(name)),
    removed: before.filter((name) => !after.includes(name)),
  };
}
