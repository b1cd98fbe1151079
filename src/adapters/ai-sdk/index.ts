/** A middleware for the AI SDK's `wrapLanguageModel`. Mastra takes the wrapped model too. */
import type { LanguageModelMiddleware } from "ai";
import { needsWholeHistory, type OfferedTool, prepareCall } from "../call.ts";
import { type AdapterOptions, checkOptions, fieldsFor } from "../options.ts";
import { entryOf, messageOf } from "./messages.ts";
import { marked, routeOf, unmarked, withCacheFields } from "./providers.ts";
import { watchStream } from "./stream.ts";
import type { Model, Params, Prepared, Tool } from "./types.ts";

export type { StateStore } from "../states.ts";

/** What an option's function is given. `params.providerOptions.promptgate` is yours to fill, and reaches no provider. */
export interface ModelCall {
  params: Params;
  model: Model;
}

export type PromptgateMiddlewareOptions = AdapterOptions<ModelCall>;

export function promptgateMiddleware(options: PromptgateMiddlewareOptions): LanguageModelMiddleware {
  checkOptions(options);

  async function prepare({ params, model }: ModelCall): Promise<Prepared> {
    checkHistoryIsWhole(params);
    return prepareCall(options, await fieldsFor(options, { params, model }), {
      route: routeOf(model),
      entries: params.prompt.map(entryOf),
      tools: (params.tools ?? []).map(offer),
    });
  }

  return {
    specificationVersion: "v4",

    // The results come without `request`. It holds the private text, and frameworks built on the SDK store or stream it.
    async wrapGenerate(call) {
      const prepared = await prepare(call);
      const { request, ...result } = await call.model
        .doGenerate(paramsFor(call, prepared))
        .then(undefined, prepared.failed);
      if (result.usage.inputTokens.total) prepared.reportUsage(result.usage);
      for (const part of result.content) {
        const refusal = part.type === "tool-call" && prepared.refusalOf(part.toolName);
        if (refusal) throw refusal;
      }
      return result;
    },

    async wrapStream(call) {
      const prepared = await prepare(call);
      const { request, ...result } = await call.model
        .doStream(paramsFor(call, prepared))
        .then(undefined, prepared.failed);
      return { ...result, stream: result.stream.pipeThrough(watchStream(prepared)) };
    },
  };
}

function checkHistoryIsWhole({ providerOptions = {} }: Params): void {
  const { openai, azure, xai, google } = providerOptions;
  for (const option of ["previousResponseId", "conversation", "previousInteractionId"])
    if ([openai, azure, xai, google].some((options) => options?.[option])) throw needsWholeHistory(option);
}

function offer(tool: Tool): OfferedTool<Tool> {
  if (tool.type === "provider") {
    const { serverLabel: server_label, allowedTools, ...parameters } = tool.args;
    const { toolNames: tool_names, readOnly: read_only } = (allowedTools ?? {}) as Record<string, unknown>;
    const allowed_tools = tool_names || read_only ? { tool_names, read_only } : allowedTools;
    const type = tool.id.slice(tool.id.indexOf(".") + 1);
    const server = type === "mcp" ? { server_label: server_label as string, allowed_tools } : { parameters };
    return { source: tool, definition: { name: tool.name, type, ...server } };
  }
  const { name, description, inputSchema, inputExamples, strict, providerOptions } = tool;
  const defer_loading = providerOptions?.anthropic?.deferLoading ?? providerOptions?.openai?.deferLoading;
  const definition = {
    name,
    description,
    input_schema: inputSchema,
    input_examples: inputExamples,
    strict,
    defer_loading,
  };
  return { source: unmarked(tool), definition, markable: true };
}

function paramsFor({ params, model }: ModelCall, { system, history, tools, format, cacheFields }: Prepared): Params {
  const { promptgate: _applications, ...providerOptions } = unmarked(params).providerOptions ?? {};
  // The AI SDK's system message is one string, so each block of system text is a message.
  const entries: Prepared["history"] = [
    ...system.map((part) => ({ role: "system" as const, parts: [part] })),
    ...history,
  ];
  return {
    ...withCacheFields({ ...params, providerOptions }, cacheFields, model),
    prompt: entries.map((entry) => messageOf(entry, format)),
    tools:
      params.tools &&
      tools.map(({ source, marker }) => (source.type === "function" ? marked(source, marker, format) : source)),
  };
}
