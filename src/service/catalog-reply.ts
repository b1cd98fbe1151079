/** The reply of `GET /catalog`. */
import { CatalogError } from "../catalog/fault.ts";
import type { LiveCatalog } from "../catalog/live.ts";
import type { Catalog } from "../catalog/load.ts";
import { viewOf } from "../catalog/view.ts";
import { type Caller, seesAgent } from "../contract/caller.ts";
import type { CatalogReply } from "../contract/types.ts";

export function describeCatalog({ current, lastError }: LiveCatalog, caller: Caller): CatalogReply {
  const catalog = viewOf(current, caller);
  const { revision, agents, templates, rollouts } = catalog;
  return {
    revision,
    agents: [...agents.keys()],
    variants: [...templates.models.variants],
    roles: [...templates.roles.keys()],
    rollouts: [...rollouts].map(([agent, { to, share }]) => ({ agent, to, share })),
    warnings: [...agents.values()].flatMap((agent) => agent.warnings),
    heldBack: listHeldBack(catalog),
    lastError: lastError ? messageFor(lastError, caller) : null,
  };
}

export function listHeldBack({ heldBack, agents }: Catalog): CatalogReply["heldBack"] {
  return [...heldBack].map(([agent, { faults }]) => ({
    agent,
    serving: agents.has(agent) ? "last-good" : "nothing",
    faults: faults.map(({ file, line, message }) => ({ file, line, message })),
  }));
}

/** The message of a fault in the shared templates may name any agent. */
function messageFor({ message, faults }: CatalogError, caller: Caller): string | null {
  if (!caller.agents) return message;
  if (faults.some(({ agent }) => agent === undefined)) return "The shared templates have a fault.";
  return new CatalogError(faults.filter(({ agent = "" }) => seesAgent(caller, agent))).message || null;
}
