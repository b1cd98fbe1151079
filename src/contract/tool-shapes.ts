/** How providers write their tool definitions. This file imports nothing, so that the client can use it too. */

/** A tool as it was sent. Only the fields that promptgate reads are listed. */
export interface Definition {
  name?: string | null;
  type?: string | null;
  function?: Definition | null;
  custom?: Definition | null;
  toolSpec?: Definition | null;
  systemTool?: Definition | null;
  functionDeclarations?: Definition[] | null;
  function_declarations?: Definition[] | null;
  server_label?: string | null;
  mcp_server_name?: string | null;
  [field: string]: unknown;
}

/** The fields of promptgate's own short form. They may also be added to a provider's definition. */
export const OWN_FIELDS = ["name", "capability", "readOnly"];

/** Gemini has neither `name` nor `type`: each field of an entry is a hosted tool, or a list of functions. */
export function isGeminiEntry(entry: Definition): boolean {
  const values = Object.values(entry).filter((value) => value != null);
  const isOthers = entry.function ?? entry.custom ?? entry.toolSpec ?? entry.systemTool ?? entry.cachePoint;
  return !isOthers && values.length > 0 && values.every((value) => typeof value === "object");
}

/** One definition for each tool in an entry of `tools`. Gemini's may hold many, and Bedrock's cache point holds none. */
export function toolsIn(entry: Definition): Definition[] {
  if (entry.cachePoint) return [];
  if (!isGeminiEntry(entry)) return [entry];
  return Object.entries(entry).flatMap(([field, value]): Definition[] => {
    if (field === "functionDeclarations" || field === "function_declarations")
      return ((value ?? []) as Definition[]).map((declaration) => ({ functionDeclarations: [declaration] }));
    return value == null ? [] : [{ [field]: value }];
  });
}

/** The provider's word for a tool that it defines itself, such as `web_search_20250305` or `googleSearch`. */
export function hostedType(tool: Definition): string | undefined {
  if (isGeminiEntry(tool)) return tool.functionDeclarations ? undefined : Object.keys(tool)[0];
  return tool.type && tool.type !== "function" && tool.type !== "custom" ? tool.type : undefined;
}

/** Of one of `toolsIn`. A hosted tool with no name goes by its type, and a whole MCP server by `mcp__` and its label. */
export function toolName(tool: Definition): string | undefined {
  const inner = tool.function ?? tool.custom ?? tool.toolSpec ?? tool.systemTool ?? tool.functionDeclarations?.[0];
  const server = tool.server_label ?? tool.mcp_server_name;
  return tool.name ?? inner?.name ?? (server ? `mcp__${server}` : hostedType(tool));
}

/** Without promptgate's own fields, which a provider would refuse, and without a cache marker. */
export function bareDefinition({ capability, readOnly, cache_control, ...definition }: Definition): Definition {
  return definition;
}
