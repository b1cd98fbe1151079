/** The part of a request that goes in the address: names and switches, and never text that may be private. */
import { OWN_FIELDS } from "../../contract/tool-shapes.ts";
import type { Edits } from "../address.ts";
import { isObject, type Request } from "./request.ts";
import { readTools } from "./tool-list.ts";

const NAMES = ["agent", "tenant", "model", "runKind", "audience", "role", "mode"];
const SWITCHES = ["plan", "unattended"];

export function linkedParams(request: Request): Edits {
  const params: Edits = { tools: toolsParam(request.tools) };
  for (const name of NAMES) params[name] = (typeof request[name] === "string" && request[name]) || undefined;
  for (const name of SWITCHES) params[name] = request[name] === true ? "true" : undefined;
  return params;
}

/** Tools go in as long as they are names and capabilities. A definition has a description, which is text. */
function toolsParam(tools: unknown): string | undefined {
  if (!Array.isArray(tools)) return undefined;
  if (tools.every((tool) => typeof tool === "string" && /^[\w.:/-]+$/.test(tool))) return tools.join(",");
  const isShort = (tool: unknown): boolean =>
    typeof tool === "string" || (isObject(tool) && Object.keys(tool).every((field) => OWN_FIELDS.includes(field)));
  return tools.every(isShort) ? JSON.stringify(tools) : undefined;
}

export function requestIn(params: URLSearchParams): Request {
  const request: Record<string, unknown> = {};
  for (const name of NAMES) if (params.get(name)) request[name] = params.get(name);
  for (const name of SWITCHES) if (params.get(name) === "true") request[name] = true;
  const text = params.get("tools");
  if (text === null) return request;
  const read = readTools(text, new Map());
  // What cannot be read goes to the service as it is, so that the page shows a refusal and not another request's prompt.
  return { ...request, tools: "tools" in read ? read.tools : text };
}

/** The fields that someone who opens the link would not get. */
export function unlinkedFields(request: Request): string[] {
  const params = linkedParams(request);
  return Object.keys(request).filter((name) => request[name] && params[name] === undefined);
}
