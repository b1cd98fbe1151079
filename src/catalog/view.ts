/** A catalog as one caller sees it. Nothing in it, not even its revision, depends on an agent that the caller cannot see. */
import { type Caller, seesAgent } from "../contract/caller.ts";
import { revisionOf } from "./compose.ts";
import type { Catalog } from "./load.ts";

const views = new WeakMap<Catalog, WeakMap<Caller, Catalog>>();

export function viewOf(catalog: Catalog, caller: Caller): Catalog {
  if (!caller.agents) return catalog;
  return views
    .getOrInsertComputed(catalog, () => new WeakMap())
    .getOrInsertComputed(caller, () => narrow(catalog, caller));
}

function narrow(catalog: Catalog, caller: Caller): Catalog {
  const seen = <T>(byId: ReadonlyMap<string, T>): Map<string, T> =>
    new Map(byId.entries().filter(([id]) => seesAgent(caller, id)));
  const { agents, heldBack, rollouts } = catalog;
  const content = { ...catalog, agents: seen(agents), heldBack: seen(heldBack), rollouts: seen(rollouts) };
  return { ...content, revision: revisionOf(content) };
}
