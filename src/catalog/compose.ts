/** Makes the catalog to serve from a reading: its sound agents, and the last good version of each of the others. */
import type { Agent } from "../engine/agent.ts";
import { fingerprint } from "../engine/digest.ts";
import type { Rollout } from "../engine/rollout.ts";
import type { Templates } from "../engine/templates.ts";
import { byCodePoint } from "../engine/text.ts";
import type { Work } from "../engine/work.ts";
import type { AgentFolder } from "./agents/folder.ts";
import { allFaults, type Blame } from "./blame.ts";
import { createFootprint, type Footprint } from "./disk.ts";
import { CatalogError } from "./fault.ts";
import { type Catalog, contentOf, type HeldBack, type Load, type SharedWithRules, tryAgent } from "./load.ts";
import { type TriedRollout, tryRollouts } from "./rollouts.ts";

/** A catalog, with what the next one needs to know of it. */
export interface Served {
  catalog: Catalog;
  /** The reading that its shared templates came from. */
  load: Load;
  good: ReadonlyMap<string, GoodAgent>;
  /** For each agent that has had no good version, the first reading of it. */
  neverGood: ReadonlyMap<string, Footprint>;
  rollouts: ReadonlyMap<string, TriedRollout>;
}

/** An agent's files as they last were sound. */
export interface GoodAgent {
  folder: AgentFolder;
  footprint: Footprint;
  agent: Agent;
  /** Those that `agent` was made and checked with. */
  templates: Templates;
  /** The hash of the newest shared templates that these files were tried with. */
  triedWith: string;
}

/** Gives an error, with the agents' faults too, if the shared templates have a fault. */
export function* compose(load: Load, faults: Blame, before?: Served): Work<Served | CatalogError> {
  const shared = contentOf(load.shared.outcome);
  if (!shared || faults.shared.length > 0) return new CatalogError(allFaults(faults));
  const { templates } = shared;

  const good = new Map<string, GoodAgent>();
  const neverGood = new Map<string, Footprint>();
  const heldBack = new Map<string, HeldBack>();
  for (const id of [...new Set([...load.agents.keys(), ...faults.byAgent.keys()])].sort(byCodePoint)) {
    const itsFaults = faults.byAgent.get(id);
    const version = itsFaults ? yield* carryOver(before?.good.get(id), shared) : asRead(load, id, templates);
    if (version) good.set(id, version);
    else neverGood.set(id, before?.neverGood.get(id) ?? load.agents.get(id)?.footprint ?? createFootprint());
    if (itsFaults) heldBack.set(id, { faults: itsFaults, templates: version?.templates });
  }

  const tried = yield* tryRollouts(good, shared, before?.rollouts);
  const rollouts = new Map<string, Rollout>();
  for (const [id, { outcome }] of tried) {
    const held = heldBack.get(id);
    if ("value" in outcome) rollouts.set(id, outcome.value);
    else if (held) heldBack.set(id, { ...held, faults: [...held.faults, ...outcome.faults] });
    else heldBack.set(id, { faults: outcome.faults, templates, onlyRollout: true });
  }

  const agents = new Map([...good].map(([id, { agent }]) => [id, agent]));
  const content = { templates, agents, heldBack, rollouts, rules: shared.check ? shared.rules : [] };
  return { catalog: { ...content, revision: revisionOf(content) }, load, good, neverGood, rollouts: tried };
}

export function revisionOf({ templates, agents, heldBack, rollouts }: Omit<Catalog, "revision">): string {
  const versions = [...agents].map(([id, agent]) => [
    identityOf(agent),
    (heldBack.get(id)?.templates ?? templates).hash,
  ]);
  const moved = [...rollouts.values()].map(({ to, share, agent }) => [to, share, identityOf(agent)]);
  return fingerprint([templates.hash, versions, ...moved]).slice(0, 12);
}

/** All that shapes an agent's replies, apart from the shared templates. */
export function identityOf({ id, hash, mode, toolsHash, budget }: Agent): unknown[] {
  return [id, hash, mode, toolsHash, budget];
}

function asRead(load: Load, id: string, templates: Templates): GoodAgent | undefined {
  const unit = load.agents.get(id);
  const folder = contentOf(unit?.outcome);
  const agent = contentOf(unit?.bound?.outcome);
  return unit && folder && agent && { folder, footprint: unit.footprint, agent, templates, triedWith: templates.hash };
}

/**
 * An edit to the shared templates, such as a stricter safety section, should reach an agent that is held back. If its
 * last good files do not pass with the new templates, it keeps the old ones, so that nothing unchecked is served.
 */
function* carryOver(last: GoodAgent | undefined, shared: SharedWithRules): Work<GoodAgent | undefined> {
  const { templates } = shared;
  if (!last || last.triedWith === templates.hash) return last;
  const agent = contentOf(yield* tryAgent(last.folder, shared));
  return { ...last, ...(agent && { agent, templates }), triedWith: templates.hash };
}
