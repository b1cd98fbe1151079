import { type AgentFolder, readAgentFolder } from "../catalog/agents/folder.ts";
import { allFaults, blame, noSuspicions } from "../catalog/blame.ts";
import { compose } from "../catalog/compose.ts";
import { createFootprint } from "../catalog/disk.ts";
import { CatalogError } from "../catalog/fault.ts";
import { inEach, rootsOf, subfolders } from "../catalog/layout.ts";
import { type Catalog, loadCatalog } from "../catalog/load.ts";
import { loadShared } from "../catalog/shared.ts";
import type { Templates } from "../engine/templates.ts";
import { finish } from "../engine/work.ts";
import { createMeters } from "../tokens/meter.ts";

/** A catalog as it is, whether or not it keeps its rules. Throws a `CatalogError` if any part of it does not load. */
export function loadUnchecked(templates: string): Catalog {
  const load = finish(loadCatalog({ templates, rules: false, createMeter: createMeters() }));
  const faults = blame(load, noSuspicions());
  const served = finish(compose(load, faults));
  if (served instanceof CatalogError || faults.byAgent.size > 0) throw new CatalogError(allFaults(faults));
  const ofRollouts = [...served.catalog.heldBack.values()].flatMap((held) => held.faults);
  if (ofRollouts.length > 0) throw new CatalogError(ofRollouts);
  return served.catalog;
}

/** The shared templates alone. These three readers pass over the faults of other agents. */
export function readShared(templates: string | undefined): Templates {
  return finish(loadShared(createFootprint(), rootsOf(templates))).templates;
}

export function agentIds(templates: string | undefined): string[] {
  return subfolders(createFootprint(), inEach(rootsOf(templates), "agents"));
}

export function readAgent(templates: string | undefined, id: string): AgentFolder {
  return finish(readAgentFolder(createFootprint(), rootsOf(templates), id));
}
