/**
 * The same small application in each framework. `ask` sends a user's message and keeps the history as that framework's
 * users do. `stored` is what the framework has kept, and all that it has streamed.
 */
import { AsyncLocalStorage } from "node:async_hooks";
import { createAmazonBedrock } from "@ai-sdk/amazon-bedrock";
import { createAnthropic } from "@ai-sdk/anthropic";
import { createGoogleGenerativeAI } from "@ai-sdk/google";
import { createOpenAI } from "@ai-sdk/openai";
import { createOpenAICompatible } from "@ai-sdk/openai-compatible";
import { BedrockRuntimeClient } from "@aws-sdk/client-bedrock-runtime";
import { ChatAnthropic } from "@langchain/anthropic";
import { ChatBedrockConverse } from "@langchain/aws";
import { ChatGoogleGenerativeAI } from "@langchain/google-genai";
import { MemorySaver } from "@langchain/langgraph";
import { ChatOpenAI } from "@langchain/openai";
import * as agents from "@openai/agents";
import { aisdk } from "@openai/agents-extensions/ai-sdk";
import { createOpenRouter } from "@openrouter/ai-sdk-provider";
import * as ai from "ai";
import * as langchain from "langchain";
import * as z from "zod";
import { promptgateMiddleware as forAiSdk } from "../../src/adapters/ai-sdk/index.ts";
import { promptgateMiddleware as forLangChain } from "../../src/adapters/langchain/index.ts";
import { promptgateProvider } from "../../src/adapters/openai-agents/index.ts";
import { RESULT } from "./provider.ts";

// Otherwise the Agents SDK sends traces to OpenAI.
agents.setTraceProcessors([]);
globalThis.AI_SDK_LOG_WARNINGS = false;

export const INSTRUCTIONS = "Answer as the harbour office.";
export const CLAUDE = "claude-opus-5-5";
export const GPT = "gpt-5.6";
export const ON_BEDROCK = "us.anthropic.claude-opus-5-5";
const TOOLS = ["write", "ask_user", "spawn_agent", "read"];
const schema = z.object({ path: z.string() });
const apiKey = "none";

export const AI_SDK_MODELS = {
  anthropic: (url) => createAnthropic({ baseURL: `${url}/v1`, apiKey })(CLAUDE),
  responses: (url) => createOpenAI({ baseURL: url, apiKey })(GPT),
  chat: (url) => createOpenAI({ baseURL: url, apiKey }).chat(GPT),
  bedrock: (url) => createAmazonBedrock({ baseURL: url, region: "us-east-1", apiKey })(ON_BEDROCK),
  google: (url) => createGoogleGenerativeAI({ baseURL: url, apiKey })("gemini-3.1-pro-preview"),
  openrouter: (url) => createOpenRouter({ baseURL: `${url}/openrouter`, apiKey })("anthropic/claude-opus-5.5"),
  litellm: (url) => createOpenAICompatible({ name: "litellm", baseURL: url })(CLAUDE),
  compatible: (url) => createOpenAICompatible({ name: "local", baseURL: url })("llama-4-scout"),
};

const chatOpenAi = (baseURL, fields) =>
  new ChatOpenAI({ apiKey, maxRetries: 0, configuration: { baseURL }, ...fields });

export const LANGCHAIN_MODELS = {
  anthropic: (url) => new ChatAnthropic({ model: CLAUDE, anthropicApiUrl: url, apiKey, maxRetries: 0 }),
  responses: (url) => chatOpenAi(url, { model: GPT, useResponsesApi: true }),
  chat: (url) => chatOpenAi(url, { model: GPT, useResponsesApi: false }),
  bedrock(endpoint) {
    const aws = { region: "us-east-1", credentials: { accessKeyId: apiKey, secretAccessKey: apiKey } };
    const client = new BedrockRuntimeClient({ ...aws, endpoint, defaultsMode: "standard" });
    return new ChatBedrockConverse({ ...aws, model: ON_BEDROCK, client, maxRetries: 0 });
  },
  google: (baseUrl) => new ChatGoogleGenerativeAI({ model: "gemini-3.1-pro-preview", baseUrl, apiKey, maxRetries: 0 }),
  openrouter: (url) => chatOpenAi(`${url}/openrouter`, { model: "anthropic/claude-opus-5.5" }),
  compatible: (url) => chatOpenAi(url, { model: "llama-4-scout" }),
};

const AGENTS_MODELS = {
  responses: GPT,
  chat: GPT,
  openrouter: "anthropic/claude-opus-5.5",
  compatible: "llama-4-scout",
};

/** A model of OpenAI's class does not say that its host is OpenRouter. */
const hostNamed = (provider) => (provider === "openrouter" ? { model: "openrouter/anthropic/claude-opus-5.5" } : {});

function aiSdk({ provider, url, stream, options, execute }) {
  const userOf = ({ params }) => params.providerOptions.promptgate.user;
  const model = ai.wrapLanguageModel({ model: AI_SDK_MODELS[provider](url), middleware: forAiSdk(options(userOf)) });
  const tools = Object.fromEntries(
    TOOLS.map((name) => [name, ai.tool({ inputSchema: schema, execute: () => execute(name) })]),
  );
  const histories = new Map();
  const streamed = [];
  return {
    async ask(content, user) {
      const messages = [...(histories.get(user) ?? []), { role: "user", content }];
      const call = { model, tools, instructions: INSTRUCTIONS, messages, stopWhen: ai.stepCountIs(5), maxRetries: 0 };
      const providerOptions = { promptgate: { user }, openai: { store: false } };
      const errors = [];
      const onError = ({ error }) => errors.push(error);
      const result = await (stream ? ai.streamText : ai.generateText)({ ...call, providerOptions, onError });
      if (stream) streamed.push(await Array.fromAsync(result.toUIMessageStream()));
      if (errors.length > 0) throw errors[0];
      histories.set(user, JSON.parse(JSON.stringify([...messages, ...(await result.responseMessages)])));
      return result.text;
    },
    stored: async (user) => [histories.get(user), streamed],
  };
}

function langChain({ provider, url, stream, options, execute }) {
  const agent = langchain.createAgent({
    model: LANGCHAIN_MODELS[provider](url),
    systemPrompt: INSTRUCTIONS,
    tools: TOOLS.map((name) => langchain.tool(() => execute(name), { name, description: name, schema })),
    middleware: [forLangChain({ ...hostNamed(provider), ...options(({ runtime }) => runtime.configurable.thread_id) })],
    checkpointer: new MemorySaver(),
  });
  const streamed = [];
  const stateOf = (thread_id) => agent.graph.getState({ configurable: { thread_id } });
  return {
    async ask(content, thread_id) {
      const [input, configurable] = [{ messages: [{ role: "user", content }] }, { thread_id }];
      const streamMode = ["messages", "updates", "values", "custom"];
      if (stream) streamed.push(await Array.fromAsync(await agent.stream(input, { configurable, streamMode })));
      else await agent.invoke(input, { configurable });
      return (await stateOf(thread_id)).values.messages.at(-1).text;
    },
    stored: async (user) => [await stateOf(user), streamed],
  };
}

/** Claude comes to the Agents SDK as a model of the AI SDK, and so through that adapter. */
function openAiAgents({ provider, url, stream, options, execute }) {
  const current = new AsyncLocalStorage();
  const given = { ...hostNamed(provider), ...options(() => current.getStore()) };
  const baseURL = provider === "openrouter" ? `${url}/openrouter` : url;
  const models = new agents.OpenAIProvider({ baseURL, apiKey, useResponses: provider === "responses" });
  const runner = new agents.Runner({ modelProvider: promptgateProvider(given, models) });
  const agent = new agents.Agent({
    name: "Office",
    instructions: INSTRUCTIONS,
    model:
      AGENTS_MODELS[provider] ??
      aisdk(ai.wrapLanguageModel({ model: AI_SDK_MODELS[provider](url), middleware: forAiSdk(given) })),
    tools: TOOLS.map((name) =>
      agents.tool({ name, description: name, parameters: schema, execute: () => execute(name) }),
    ),
  });
  const sessions = new Map();
  const streamed = [];
  return {
    ask: (content, user) =>
      current.run(user, async () => {
        const session = sessions.getOrInsertComputed(user, () => new agents.MemorySession());
        const result = await runner.run(agent, content, { session, stream });
        if (stream) streamed.push(await Array.fromAsync(result));
        await result.completed;
        streamed.push(result.history, result.state.toString());
        return result.finalOutput;
      }),
    stored: async (user) => [await sessions.get(user).getItems(), streamed],
  };
}

export const FRAMEWORKS = { "the AI SDK": aiSdk, LangChain: langChain, "the Agents SDK": openAiAgents };

/** `users` holds each user's fields of the request. A test changes them between calls, or in `onTool`. */
export function openApplication(framework: string, { gate, users, store, onTool = () => {}, ...route }) {
  const ran = [];
  const options = (userOf) => ({
    gate,
    store,
    agent: "assistant",
    sessionKey: (call) => `chat-${userOf(call)}`,
    ...Object.fromEntries(
      ["context", "plan", "retention"].map((field) => [field, async (call) => users[userOf(call)][field]]),
    ),
  });
  function execute(name) {
    onTool(ran.push(name));
    return RESULT;
  }
  return { ...FRAMEWORKS[framework]({ ...route, options, execute }), ran };
}
