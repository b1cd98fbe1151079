import { createHash } from "node:crypto";
import { extractFiles, type Fault, findAgentRequest, findFaults } from "./evidence.ts";
import { toJson, writeFiles } from "./files.ts";
import type { Observation } from "./sandbox.ts";

type RequestEntry = {
  kind: "agent" | "side" | "refused";
  method: string;
  path: string;
  status: number;
  file?: string;
  error?: string;
};

export type Manifest = {
  ok: boolean;
  faults: Fault[];
  /** The model asked of a preset. */
  model: string | null;
  /** The model that the agent's request named, which differs for an alias. */
  sentModel: string | null;
  args: string[];
  exitCode: number | null;
  signal: string | null;
  /** Of each extracted file, by name. */
  sha256: Record<string, string>;
  requests: RequestEntry[];
};

/** Writes one run's folder: what was sent, what was extracted from it, what was printed, and the manifest. */
export async function recordRun(folder: string, model: string | null, observation: Observation): Promise<Manifest> {
  const { received, sandbox, args, exitCode, signal, stdout, stderr } = observation;
  const agent = findAgentRequest(received);
  const extracted = agent?.call ? extractFiles(agent.call, sandbox) : {};
  const faults = findFaults(observation, agent?.call);

  const bodies: Record<string, Buffer> = {};
  const requests = received.map((request, index): RequestEntry => {
    const { method, path, status, body, error } = request;
    const kind = request === agent ? "agent" : error === undefined ? "side" : "refused";
    const file = `requests/${String(index + 1).padStart(3, "0")}.json`;
    if (body) bodies[file] = body;
    return { kind, method, path, status, file: body && file, error };
  });

  const manifest: Manifest = {
    ok: faults.length === 0,
    faults,
    model,
    sentModel: agent?.call?.model ?? null,
    args,
    exitCode,
    signal,
    sha256: Object.fromEntries(Object.entries(extracted).map(([name, text]) => [name, sha256(text)])),
    requests,
  };
  await writeFiles(folder, {
    ...bodies,
    ...extracted,
    "stdout.txt": stdout,
    "stderr.txt": stderr,
    "manifest.json": toJson(manifest),
  });
  return manifest;
}

function sha256(text: string): string {
  return createHash("sha256").update(text).digest("hex");
}
