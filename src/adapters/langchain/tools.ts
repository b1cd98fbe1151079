/** LangChain's tools as promptgate reads them, and with its marker. */
import { isLangChainTool } from "@langchain/core/tools";
import { convertToOpenAITool } from "@langchain/core/utils/function_calling";
import type { ModelRequest } from "langchain";
import type { Marker } from "../../contract/provider-requests.ts";
import type { Definition } from "../../contract/tool-shapes.ts";
import type { OfferedTool } from "../call.ts";
import { withoutMarkers } from "../entries.ts";

export type Tool = ModelRequest["tools"][number];

/** What a tool holds for the provider. One that the provider has defined, such as `bash`, has that definition whole. */
type Extras = Definition & { providerToolDefinition?: Definition };

export function offer(tool: Tool): OfferedTool<Tool> {
  if (!isLangChainTool(tool)) {
    const source = withoutMarkers(tool);
    // LangChain rewrites a definition in OpenAI's shape for Anthropic, and a marker on it would be lost.
    return { source, definition: source as Definition, markable: !("function" in source) };
  }
  const { extras = {}, metadata } = tool as { extras?: Extras; metadata?: Definition };
  const { description, parameters } = convertToOpenAITool(tool).function;
  const definition = extras.providerToolDefinition
    ? { name: tool.name, ...extras.providerToolDefinition }
    : { ...extras, name: tool.name, description, input_schema: parameters, annotations: metadata?.annotations };
  return { source: tool, definition: withoutMarkers(definition), markable: !extras.providerToolDefinition };
}

/**
 * A middleware may not change one of the agent's tools, so a plain description stands in for a tool whose marker changes.
 * The agent finds the tool to run by its name.
 */
export function toolOf({ source, marker }: { source: Tool; marker?: Marker }): Tool {
  const control = marker && "cache_control" in marker ? marker : undefined;
  if (!isLangChainTool(source)) return control ? { ...source, ...control } : source;
  const { name, description, schema, extras } = source as typeof source & {
    description?: string;
    schema?: unknown;
    extras?: Extras;
  };
  if (!control && !extras?.cache_control) return source;
  return { name, description, schema, extras: { ...withoutMarkers(extras ?? {}), ...control } };
}
