/** Which model a LangChain call goes to, and in which format. */
import type { BaseChatModel } from "@langchain/core/language_models/chat_models";
import type { ModelRequest } from "langchain";
import type { ProviderFormat } from "../../contract/codes.ts";
import type { Route } from "../call.ts";

/** By the name that a model gives LangSmith for its provider. `models.yaml` knows their ids without a host in front. */
const FORMATS: Record<string, ProviderFormat> = {
  anthropic: "anthropic",
  amazon_bedrock: "bedrock",
  google_genai: "gemini",
  google_vertexai: "gemini",
};

/** A chat model, or one of the wrappers that `initChatModel` and `withConfig` put around it. */
interface Wrapper extends Partial<Pick<BaseChatModel, "getLsParams" | "invocationParams">> {
  _getModelInstance?(): Promise<Wrapper>;
  bound?: Wrapper;
  steps?: Wrapper[];
}

async function chatModelIn(model: Wrapper): Promise<Wrapper> {
  const inner = (await model._getModelInstance?.()) ?? model.bound ?? model.steps?.find((step) => step.getLsParams);
  return inner ? chatModelIn(inner) : model;
}

/** `body` is what the model would send besides its messages. It is empty for a provider that is not like OpenAI. */
export async function routeOf(request: ModelRequest): Promise<Route & { body: Record<string, unknown> }> {
  const model = await chatModelIn(request.model as Wrapper);
  const { ls_provider: provider = "unknown", ls_model_name: id = "unknown" } = model.getLsParams?.({}) ?? {};
  const format = FORMATS[provider];
  if (format) return { model: id, format, body: {} };
  // ChatOpenAI chooses between its two APIs for each call, by the model, the settings and the tools.
  const body = model.invocationParams?.({ ...request.modelSettings, tools: request.tools } as object) ?? {};
  return {
    model: provider === "openai" ? id : `${provider}/${id}`,
    format: "previous_response_id" in body ? "openai-responses" : "openai-chat",
    body,
  };
}
