/** The text of the tools field: names with commas, or definitions as JSON. */
import { toolName, toolsIn } from "../../contract/tool-shapes.ts";
import { lineAt, readJson } from "./json-text.ts";
import { isObject } from "./request.ts";

/** A name that is in `known` keeps its definition and its capability from there. */
export function readTools(text: string, known: ReadonlyMap<string, unknown>): { tools: unknown[] } | { fault: string } {
  if (/[[{"]/.test(text)) return readDefinitions(text);
  const names = text.split(/[,\n]/).flatMap((name) => name.trim() || []);
  return { tools: names.map((name) => known.get(name) ?? name) };
}

/** A list, one definition, several with commas between, or an object with `tools`, as a request or an MCP listing is. */
function readDefinitions(text: string): { tools: unknown[] } | { fault: string } {
  const asWritten = readJson(text);
  if ("value" in asWritten) {
    const { value } = asWritten;
    return { tools: [isObject(value) && value.tools && !value.name ? value.tools : value].flat() };
  }
  const asList = readJson(`[\n${text}\n]`);
  if ("value" in asList) return { tools: [asList.value].flat(2) };
  return { fault: `Line ${lineAt(text, asWritten.fault.offset)}: ${asWritten.fault.message}` };
}

export function toolsByName(tools: readonly unknown[]): Map<string, unknown> {
  const each = tools.flatMap((tool) => (isObject(tool) ? eachToolIn(tool) : [tool]));
  return new Map(
    each.map((tool) => {
      const name = isObject(tool) ? toolName(tool) : tool;
      return [typeof name === "string" ? name : "(no name)", tool];
    }),
  );
}

/** The service has not yet judged the entry, and `toolsIn` takes its lists on trust. */
function eachToolIn(entry: Record<string, unknown>): unknown[] {
  const lists = [entry.functionDeclarations, entry.function_declarations];
  return lists.every((list) => Array.isArray(list ?? [])) ? toolsIn(entry) : [entry];
}
