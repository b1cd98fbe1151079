/** Adds an agent to a catalog folder, which need not exist yet. */
import { appendFileSync, existsSync, lstatSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname, isAbsolute, join, relative } from "node:path";
import type { Host } from "../../catalog/agents/skill-needs.ts";
import { CatalogError } from "../../catalog/fault.ts";
import { SHIPPED } from "../../catalog/layout.ts";
import { type ProposedGate, proposeGates } from "../gates/propose.ts";
import { saveGates } from "../gates/save.ts";
import { readAgent, readShared } from "../unchecked.ts";
import { hostFor } from "./host.ts";
import type { Notice } from "./notices.ts";
import { type Plan, planPrompt, planStarter, planWorkspace, setting } from "./plan.ts";

export type { Notice };

export type Origin =
  { kind: "nothing" } | { kind: "workspace"; path: string } | { kind: "prompt"; name: string; text: string };

export interface Created {
  folder: string;
  /** Relative to `folder`. */
  files: string[];
  notices: Notice[];
  /** For a workspace: what was added to `agent.yaml`. */
  gates?: ProposedGate[];
  host?: Host;
}

const HOST_COMMENT = "Where the agent's tools run, as init found it. A skill that needs anything else is left out.";

/** Writes all of the agent's folder or none of it, and never into one that exists. `id` must be a plain name. */
export function createAgentFolder(catalog: string, id: string, origin: Origin): Created {
  const folder = join(catalog, "agents", id);
  if (lstatSync(folder, { throwIfNoEntry: false })) throw new Error(`${folder} exists, and init overwrites nothing`);
  const { files, notices } = planFor(origin, catalog, id);

  mkdirSync(dirname(folder), { recursive: true });
  mkdirSync(folder);
  try {
    for (const [path, text] of files) {
      mkdirSync(dirname(join(folder, path)), { recursive: true });
      writeFileSync(join(folder, path), text);
    }
  } catch (error) {
    rmSync(folder, { recursive: true });
    throw error;
  }
  return { folder, files: [...files.keys()], notices, ...(origin.kind === "workspace" && fitWorkspace(catalog, id)) };
}

/** Adds `host` and `gates` to the settings of an agent that points at a workspace. */
function fitWorkspace(catalog: string, id: string): Pick<Created, "gates" | "host"> {
  try {
    const agent = readAgent(catalog, id);
    const gates = proposeGates(agent, readShared(catalog).cues);
    const host = hostFor(agent.skillNeeds);
    if (host) appendFileSync(agent.settings.file, `\n${setting(HOST_COMMENT, { host })}`);
    if (gates.length > 0) saveGates(catalog, agent, gates);
    return { gates, host };
  } catch (error) {
    // The agent stays, and loading it names the fault in its workspace.
    if (error instanceof CatalogError) return {};
    throw error;
  }
}

function planFor(origin: Origin, catalog: string, id: string): Plan {
  const shipped = existsSync(join(SHIPPED, "agents", id));
  if (origin.kind === "nothing") return planStarter(shipped);
  if (origin.kind === "prompt")
    return planPrompt(origin, shipped, readShared(hasTemplates(catalog) ? catalog : undefined));
  // A relative path stays one, so that catalog and workspace can move together.
  return planWorkspace(
    isAbsolute(origin.path) ? origin.path : relative(join(catalog, "agents", id), origin.path) || ".",
  );
}

function hasTemplates(catalog: string): boolean {
  return ["sections", "cues.yaml"].some((name) => existsSync(join(catalog, name)));
}
