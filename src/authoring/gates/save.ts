import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { AgentFolder } from "../../catalog/agents/folder.ts";
import { createFootprint, readText } from "../../catalog/disk.ts";
import type { ProposedGate } from "./propose.ts";
import { withGates } from "./write.ts";

/**
 * Saves to the agent's `agent.yaml` in `catalog`, and returns that file's path. An agent that has the settings of a
 * shipped one gets a copy of them.
 */
export function saveGates(catalog: string, { id, settings }: AgentFolder, gates: readonly ProposedGate[]): string {
  const file = join(catalog, "agents", id, "agent.yaml");
  const text = existsSync(settings.file) ? readText(createFootprint(), settings.file) : "";
  const result = withGates({ file: settings.file, text }, gates);
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, result);
  return file;
}
