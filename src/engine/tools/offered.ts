/** What each entry of `tools` says of itself. */
import type { Capability } from "../../contract/codes.ts";
import { fieldError, quote } from "../../contract/error.ts";
import { LIMITS } from "../../contract/limits.ts";
import { bareDefinition, type Definition, hostedType, toolName, toolsIn } from "../../contract/tool-shapes.ts";
import type { Tool } from "../../contract/tools.ts";
import { byCodePoint } from "../text.ts";

export type OfferedTool = {
  name: string;
  capability?: Capability;
  readOnly?: boolean;
  /** The provider's word for a hosted tool, which may have any name. */
  type?: string;
  /** The tools inside a namespace, or those that an MCP server is limited to. */
  members?: OfferedTool[];
  /** The model learns of it only through a tool search. */
  deferred?: boolean;
  /** Its definition as JSON. A bare name has none. */
  json?: string;
};

/** Sorted by name. Repeats merge in a way that their order cannot sway. */
export function offeredTools(tools: readonly Tool[]): OfferedTool[] {
  const each = tools.flatMap((tool) =>
    typeof tool === "string" ? { name: tool } : toolsIn(tool as Definition).map(readDefinition),
  );
  if (each.length > LIMITS.tools) throw fieldError("tools", `has more than ${LIMITS.tools} tools`, "limit-exceeded");
  return [...Map.groupBy(each, ({ name }) => name)]
    .sort(([a], [b]) => byCodePoint(a, b))
    .map(([name, repeats]) => merge(name, repeats));
}

function readDefinition(tool: Definition): OfferedTool {
  const bare = bareDefinition(tool);
  const isDefined = Object.keys(bare).some((field) => field !== "name");
  return { ...describe(tool), members: membersOf(tool), json: isDefined ? JSON.stringify(bare) : undefined };
}

function describe(tool: Definition): OfferedTool {
  const hints = (tool.annotations ?? {}) as { readOnlyHint?: boolean; destructiveHint?: boolean };
  const isReadOnlyServer = (tool.allowed_tools as { read_only?: boolean } | undefined)?.read_only === true;
  const hinted = hints.readOnlyHint ?? (hints.destructiveHint ? false : isReadOnlyServer || undefined);
  const config = (tool.default_config ?? tool) as Definition;
  return {
    name: String(toolName(tool) ?? ""),
    capability: (tool.capability as Capability | null) ?? undefined,
    readOnly: (tool.readOnly as boolean | null) ?? hinted,
    type: hostedType(tool)?.toString(),
    deferred: config.defer_loading === true,
  };
}

function membersOf({ type, tools, allowed_tools: allowed }: Definition): OfferedTool[] | undefined {
  const listed = type === "namespace" ? tools : ((allowed as Definition | undefined)?.tool_names ?? allowed);
  if (!Array.isArray(listed) || listed.length === 0) return undefined;
  return listed.map((member) => (typeof member === "string" ? { name: member } : describe({ ...member })));
}

function merge(name: string, repeats: OfferedTool[]): OfferedTool {
  if (repeats.length === 1) return repeats[0] as OfferedTool;
  const distinct = <T>(read: (tool: OfferedTool) => T | undefined): T[] =>
    [...new Set(repeats.map(read))].filter((value) => value !== undefined).sort();
  const [capability, another] = distinct((tool) => tool.capability);
  if (another) throw fieldError("tools", `${quote(name)} is given two capabilities`);
  const members = repeats.flatMap((tool) => tool.members ?? []);
  return {
    name,
    capability,
    // `false` sorts first: a tool writes if any repeat of it says so.
    readOnly: distinct((tool) => tool.readOnly)[0],
    type: distinct((tool) => tool.type)[0],
    members: members.length > 0 ? members : undefined,
    deferred: repeats.some((tool) => tool.deferred),
    json: distinct((tool) => tool.json).join("\n\n") || undefined,
  };
}

/** The entries of `tools` that would offer this tool again. */
export function asEntries({ name, capability, readOnly, json }: OfferedTool): Tool[] {
  const declared = { ...(capability && { capability }), ...(readOnly !== undefined && { readOnly }) };
  if (json) return json.split("\n\n").map((definition) => ({ ...JSON.parse(definition), ...declared }));
  return [Object.keys(declared).length > 0 ? { name, ...declared } : name];
}

/** Whether the caller has put a marker with the short lifetime among its tools. */
export function hasShortMarker(tools: readonly Tool[]): boolean {
  return tools.some((tool) => {
    const marker = ((tool as Definition).cache_control ?? (tool as Definition).cachePoint) as Definition | undefined;
    return marker ? marker.ttl !== "1h" : false;
  });
}
