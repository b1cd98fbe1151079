/** A middleware for LangChain's `createAgent`. */
import { AIMessage, type BaseMessage } from "@langchain/core/messages";
import { type AgentMiddleware, createMiddleware, type ModelRequest } from "langchain";
import { needsWholeHistory, type PreparedCall, prepareCall } from "../call.ts";
import { withoutMarkers } from "../entries.ts";
import { type AdapterOptions, checkOptions, fieldsFor } from "../options.ts";
import { type Block, entryOf, messagesOf, systemMessageOf } from "./messages.ts";
import { routeOf } from "./models.ts";
import { offer, type Tool, toolOf } from "./tools.ts";

export type { StateStore } from "../states.ts";

/** What an option's function is given. `runtime` has the run's `context` and `configurable`. */
export type ModelCall<Context = unknown> = ModelRequest<Record<string, unknown>, Context>;

export type PromptgateMiddlewareOptions<Context = unknown> = AdapterOptions<ModelCall<Context>>;

/** List it last, so that it sees the model, the tools and the messages as the other middleware leaves them. */
export function promptgateMiddleware<Context = unknown>(
  options: PromptgateMiddlewareOptions<Context>,
): AgentMiddleware {
  checkOptions(options);
  return createMiddleware({
    name: "promptgate",

    async wrapModelCall(request, handler) {
      const { body, ...route } = await routeOf(request as ModelRequest);
      for (const option of ["previous_response_id", "conversation"]) if (body[option]) throw needsWholeHistory(option);
      const prepared = await prepareCall(options, await fieldsFor(options, request as ModelCall<Context>), {
        route,
        entries: [request.systemMessage, ...request.messages].map(entryOf),
        tools: request.tools.map(offer),
      });

      const result = await Promise.try(handler, requestFor(request, prepared, body)).catch(prepared.failed);
      const answer = answerIn(result);
      if (answer?.usage_metadata?.input_tokens) prepared.reportUsage(answer.usage_metadata);
      for (const { name } of answer?.tool_calls ?? []) {
        const refusal = prepared.refusalOf(name);
        if (refusal) throw refusal;
      }
      return result;
    },
  });
}

type Prepared = PreparedCall<BaseMessage, Block, Tool>;

/** A cache setting that is in `body` already is the application's own, and stays. */
function requestFor<Request extends ModelRequest>(
  request: Request,
  prepared: Prepared,
  body: Record<string, unknown>,
): Request {
  const { messages, lastMarker } = messagesOf(prepared.history, prepared.format);
  const {
    prompt_cache_key: key,
    prompt_cache_options: options,
    prompt_cache_retention: retention,
  } = prepared.cacheFields;
  return {
    ...request,
    systemMessage: systemMessageOf(prepared.system),
    messages,
    tools: prepared.tools.map(toolOf),
    modelSettings: {
      ...withoutMarkers(request.modelSettings ?? {}),
      ...lastMarker,
      ...(key && !body.prompt_cache_key && { promptCacheKey: key }),
      ...(options && !body.prompt_cache_options && { promptCacheOptions: options }),
      ...(retention && !body.prompt_cache_retention && { promptCacheRetention: retention }),
    },
  };
}

/** With a `responseFormat`, the model's answer is the first of several messages. */
function answerIn(result: AIMessage | { messages?: BaseMessage[] }): AIMessage | undefined {
  const answer = AIMessage.isInstance(result) ? result : result.messages?.[0];
  return AIMessage.isInstance(answer) ? answer : undefined;
}
