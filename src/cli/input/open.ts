import { parseRequest } from "../../contract/parse.ts";
import {
  type BuildRequest,
  CatalogError,
  createPromptgate,
  type Promptgate,
  PromptgateError,
  type Warning,
} from "../../service/index.ts";
import type { RequestFlags } from "../flags.ts";
import { didYouMean, Failure } from "../output/failure.ts";
import { nameOf, readObject } from "./files.ts";
import { readRequest } from "./request.ts";

/** A request, and a catalog that has the names which it uses. */
export interface OpenRequest {
  gate: Promptgate;
  request: BuildRequest;
  /** What was skipped when the agent was loaded. */
  agentWarnings: Warning[];
}

/** The rules are not applied: someone who is mending a catalog needs to see what it renders. */
export async function openRequest(flags: RequestFlags): Promise<OpenRequest> {
  const request = await readRequest(flags);
  const gate = await createPromptgate({ templates: flags.templates, rules: false });
  if (flags.parent !== undefined) request.parent = await buildParent(gate, flags.parent, request);
  const { agents, roles, warnings, heldBack } = gate.catalog();
  const faults = heldBack.find(({ agent }) => agent === request.agent)?.faults;
  if (faults) throw new CatalogError(faults);

  await gate.resolve({ ...request, sessionKey: null }).catch((error: unknown) => {
    if (!(error instanceof PromptgateError)) throw error;
    let hint: string | undefined;
    if (error.code === "unknown-agent") {
      hint = didYouMean(String(request.agent), agents);
      if (flags.templates === undefined) hint ??= "Give your own catalog with --templates.";
    } else if (error.code === "unknown-parent") hint = "Give the parent's request with --parent.";
    else if (error.issues?.[0]?.path === "role") hint = didYouMean(request.role ?? "", roles);
    throw new Failure(1, error.message, hint);
  });
  return { gate, request, agentWarnings: warnings.filter(({ agent }) => agent === request.agent) };
}

/** A command has no sessions from before it started, so the parent's is made here. Returns its key. */
async function buildParent(gate: Promptgate, path: string, child: BuildRequest): Promise<string> {
  try {
    const parent = parseRequest(await readObject(path));
    const sessionKey = parent.sessionKey ?? child.parent ?? "parent";
    await gate.build({ ...parent, tenant: parent.tenant ?? child.tenant, sessionKey });
    return sessionKey;
  } catch (error) {
    throw error instanceof PromptgateError ? new Failure(1, `${nameOf(path)}: ${error.message}`) : error;
  }
}
