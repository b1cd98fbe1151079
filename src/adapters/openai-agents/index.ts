/**
 * A model provider for the OpenAI Agents SDK's `Runner`. The SDK's `callModelInputFilter` would not do: it sees neither
 * tools nor usage, and a session stores what it returns.
 */
import {
  type AgentInputItem,
  getDefaultModel,
  type Model,
  type ModelProvider,
  type ModelRequest,
  type ModelResponse,
  OpenAIChatCompletionsModel,
  OpenAIProvider,
  OpenAIResponsesModel,
} from "@openai/agents";
import { needsWholeHistory, type OfferedTool, type PreparedCall, prepareCall, type Route } from "../call.ts";
import { type AdapterOptions, checkOptions, fieldsFor } from "../options.ts";
import { type Content, entryOf, itemsOf } from "./items.ts";

export type { StateStore } from "../states.ts";

/** What an option's function is given. */
export interface ModelCall {
  request: ModelRequest;
  /** The model's name. */
  model: string;
}

export type PromptgateProviderOptions = AdapterOptions<ModelCall>;

type Tool = ModelRequest["tools"][number];
type Handoff = ModelRequest["handoffs"][number];
type Prepared = PreparedCall<AgentInputItem, Content, Tool | Handoff>;

/** `provider` finds the models by name. Its default is made as the SDK makes its own. */
export function promptgateProvider(
  options: PromptgateProviderOptions,
  provider: ModelProvider = new OpenAIProvider({ cacheResponsesWebSocketModels: false }),
): ModelProvider {
  checkOptions(options);
  return {
    async getModel(name) {
      const model = await provider.getModel(name);
      return wrapModel(model, { model: name || getDefaultModel(), format: formatOf(model) }, options);
    },
  };
}

function formatOf(model: Model): Route["format"] {
  if (model instanceof OpenAIResponsesModel) return "openai-responses";
  if (model instanceof OpenAIChatCompletionsModel) return "openai-chat";
  throw new TypeError(
    "promptgate/openai-agents works with OpenAIProvider's models. For aisdk(model), wrap that model with promptgate/ai-sdk.",
  );
}

function wrapModel(model: Model, route: Route, options: PromptgateProviderOptions): Model {
  async function prepare(request: ModelRequest): Promise<Prepared> {
    const { systemInstructions, input, tools, handoffs } = request;
    for (const option of ["previousResponseId", "conversationId"] as const)
      if (request[option]) throw needsWholeHistory(option);
    const items: AgentInputItem[] = typeof input === "string" ? [{ role: "user", content: input }] : input;
    return prepareCall(options, await fieldsFor(options, { request, model: route.model }), {
      route,
      entries: [{ role: "system" as const, content: systemInstructions ?? "" }, ...items].map(entryOf),
      tools: [...tools.map(offerTool), ...handoffs.map(offerHandoff)],
    });
  }

  const wrapped: Model = {
    supportsPromptModelSelection: model.supportsPromptModelSelection,
    getRetryAdvice: (args) => model.getRetryAdvice?.(args),

    async getResponse(request) {
      const prepared = await prepare(request);
      const response = await model.getResponse(requestFor(request, prepared)).catch(prepared.failed);
      finish(response, prepared);
      return response;
    },

    async *getStreamedResponse(request) {
      const prepared = await prepare(request);
      try {
        for await (const event of model.getStreamedResponse(requestFor(request, prepared))) {
          if (event.type === "response_done") finish(event.response, prepared);
          yield event;
        }
      } catch (error) {
        await prepared.failed(error);
      }
    },
  };
  // The SDK's sandbox agents tell the two APIs apart by the name of the model's class.
  return Object.assign(wrapped, { constructor: model.constructor });
}

function offerTool(source: Tool): OfferedTool<Tool | Handoff> {
  if (source.type === "hosted_tool") {
    // The SDK gives every MCP server the same name. promptgate names each after its label.
    const name = source.providerData?.server_label ? undefined : source.name;
    return { source, definition: { type: source.name, ...source.providerData, name } };
  }
  if (source.type !== "function") return { source, definition: { type: source.type, name: source.name } };
  const { name, description, parameters, strict, deferLoading: defer_loading, namespace } = source;
  const definition = { type: "function", name, description, parameters, strict, defer_loading };
  return { source, definition: namespace ? { type: "namespace", name: namespace, tools: [definition] } : definition };
}

/** A handoff changes nothing outside the conversation, so a plan keeps it. */
function offerHandoff(source: Handoff): OfferedTool<Tool | Handoff> {
  const { toolName: name, toolDescription: description, inputJsonSchema: parameters } = source;
  return { source, definition: { type: "function", name, description, parameters, readOnly: true } };
}

function requestFor(request: ModelRequest, { system, history, tools, format, cacheFields }: Prepared): ModelRequest {
  const { modelSettings: settings } = request;
  const sources = tools.map(({ source }) => source);
  const entries: Prepared["history"] = system.length > 0 ? [{ role: "system", parts: system }, ...history] : history;
  return {
    ...request,
    systemInstructions: undefined,
    input: entries.flatMap((entry) => itemsOf(entry, format)),
    tools: sources.filter((source) => "type" in source),
    handoffs: sources.filter((source) => "toolName" in source),
    // What the application has set itself stays.
    modelSettings: {
      ...settings,
      promptCacheOptions: settings.promptCacheOptions ?? cacheFields.prompt_cache_options,
      promptCacheRetention: settings.promptCacheRetention ?? cacheFields.prompt_cache_retention,
      providerData: { prompt_cache_key: cacheFields.prompt_cache_key, ...settings.providerData },
    },
  };
}

/** What a whole response and a stream's last event both have. */
interface Answer {
  usage: { inputTokens: number; inputTokensDetails?: unknown };
  output: ModelResponse["output"];
}

function finish({ usage, output }: Answer, { reportUsage, refusalOf }: Prepared): void {
  const { inputTokens, inputTokensDetails } = usage;
  if (inputTokens) reportUsage({ inputTokens, inputTokensDetails });
  for (const item of output) {
    const refusal = item.type === "function_call" && refusalOf(item.namespace ?? item.name);
    if (refusal) throw refusal;
  }
}
