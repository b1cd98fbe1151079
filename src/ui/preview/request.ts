import { RUN_KINDS } from "../../contract/codes.ts";
import { oneOf } from "../address.ts";

export const STATED_AUDIENCES = ["private", "shared"] as const;

/** The fields of a build that the page can set, but for the mode: it shows all four. */
export interface PreviewRequest {
  agent: string;
  model?: string;
  runKind?: (typeof RUN_KINDS)[number];
  audience?: (typeof STATED_AUDIENCES)[number];
  role?: string;
  plan?: true;
  unattended?: true;
  /** Absent means the agent's own. */
  tools?: string[];
}

export function readRequest(params: URLSearchParams, firstAgent: string): PreviewRequest {
  return {
    agent: params.get("agent") || firstAgent,
    model: params.get("model")?.trim() || undefined,
    runKind: oneOf(RUN_KINDS, params.get("runKind")),
    audience: oneOf(STATED_AUDIENCES, params.get("audience")),
    role: params.get("role") || undefined,
    plan: params.get("plan") === "true" || undefined,
    unattended: params.get("unattended") === "true" || undefined,
    tools: params
      .get("tools")
      ?.split(",")
      .flatMap((name) => name.trim() || []),
  };
}
