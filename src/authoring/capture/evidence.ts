import { toJson } from "./files.ts";
import type { Received } from "./mock.ts";
import { normalise } from "./normalise.ts";
import { PRESETS } from "./presets.ts";
import type { Observation, Sandbox } from "./sandbox.ts";
import { type Call, ROLES } from "./wire/wire.ts";

export type Fault = {
  code: "timeout" | "interrupted" | "command-failed" | "no-agent-request" | "no-instructions" | "fallback-metadata";
  message: string;
};

/** The agent's own request is the one with tools. A side request may force one tool, so the first with the most wins. */
export function findAgentRequest(received: Received[]): Received | undefined {
  const countTools = (request: Received): number => request.call?.tools.length ?? 0;
  return received.filter((request) => countTools(request) > 0).sort((a, b) => countTools(b) - countTools(a))[0];
}

/** The normalised text of each role that has any, and the tool schemas, by file name. */
export function extractFiles({ text, tools }: Call, sandbox: Sandbox): Record<string, string> {
  const files: Record<string, string> = {};
  for (const role of ROLES) {
    if (text[role].length > 0) files[`${role}.md`] = normalise(text[role].join("\n\n"), sandbox);
  }
  files["tools.json"] = normalise(toJson(tools), sandbox);
  return files;
}

/** Every reason why a run is no evidence about its model. */
export function findFaults(observation: Observation, agentCall: Call | undefined): Fault[] {
  return [
    exitFault(observation),
    agentCall ? instructionsFault(agentCall) : missingRequestFault(observation.received),
    fallbackFault(observation),
  ].filter((fault) => fault !== null);
}

function exitFault({ stoppedBy, exitCode, signal }: Observation): Fault | null {
  if (stoppedBy === "timeout") return { code: "timeout", message: "The command was still running at the time limit." };
  if (stoppedBy === "interrupt") return { code: "interrupted", message: "The capture was interrupted." };
  if (exitCode === 0) return null;
  const ending = exitCode !== null ? `exited with ${exitCode}` : signal ? `was ended by ${signal}` : "could not start";
  return { code: "command-failed", message: `The command ${ending}; see stderr.txt and stdout.txt.` };
}

function missingRequestFault(received: Received[]): Fault {
  const refused = received.filter((request) => request.error !== undefined).length;
  const message =
    received.length === 0
      ? "No request reached the mock."
      : `No model call had tools, so none was the agent's own (${received.length - refused} side, ${refused} refused).`;
  return { code: "no-agent-request", message };
}

function instructionsFault({ text }: Call): Fault | null {
  if (text.base.length + text.system.length + text.developer.length > 0) return null;
  return { code: "no-instructions", message: "The agent's request had no base, system or developer text." };
}

/** Every preset's warning is looked for in every run, since a known CLI can also be started without its preset. */
function fallbackFault({ stdout, stderr }: Observation): Fault | null {
  const output = `${stdout}\n${stderr}`;
  if (!Object.values(PRESETS).some((preset) => preset.fallbackWarning?.test(output))) return null;
  return { code: "fallback-metadata", message: "The CLI does not know this model, and sent a generic prompt." };
}
