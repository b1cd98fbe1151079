import { ChatAnthropic } from "@langchain/anthropic";
import { MemorySaver } from "@langchain/langgraph";
import { ChatOpenAI } from "@langchain/openai";
import * as langchain from "langchain";
import { describe, expect, it, vi } from "vitest";
import * as z from "zod";
import { promptgateMiddleware } from "../../src/adapters/langchain/index.ts";
import { findAll } from "../providers/limits.ts";
import { openGate } from "../support/catalog.ts";
import { CLAUDE, GPT, LANGCHAIN_MODELS } from "./frameworks.ts";
import { RESULT, startProvider } from "./provider.ts";
import { expectEachToExtendTheLast, read } from "./wire.ts";

const schema = z.object({ path: z.string() });
const toolNamed = (name, fields = {}, result = RESULT) =>
  langchain.tool(() => result, { name, description: name, schema, ...fields });
const openAi = (baseURL, fields) =>
  new ChatOpenAI({ model: GPT, apiKey: "none", configuration: { baseURL }, ...fields });

async function start(modelAt, { before = [], options = {}, ...fields } = {}) {
  const [gate, { url, accepted }] = [await openGate(), await startProvider()];
  const context = { memory: "First recall", now: "Monday" };
  const agent = langchain.createAgent({
    model: await modelAt(url),
    tools: [toolNamed("read")],
    middleware: [
      ...before,
      promptgateMiddleware({ gate, agent: "assistant", sessionKey: "chat", context, ...options }),
    ],
    checkpointer: new MemorySaver(),
    ...fields,
  });
  const ask = (content) =>
    agent.invoke({ messages: [{ role: "user", content }] }, { configurable: { thread_id: "1" } });
  async function askTwice() {
    await ask("Question one");
    context.memory = "Second recall";
    await ask("Question two");
  }
  return { gate, accepted, ask, askTwice };
}

describe("promptgate/langchain", () => {
  const claude = (anthropicApiUrl) => ({ anthropicApiUrl, apiKey: "none", maxRetries: 0 });

  it.each([
    ["initChatModel", (url) => langchain.initChatModel(`anthropic:${CLAUDE}`, claude(url))],
    ["withConfig", (url) => LANGCHAIN_MODELS.anthropic(url).withConfig({ tags: ["office"] })],
    ["standard content blocks", (url) => new ChatAnthropic({ model: CLAUDE, outputVersion: "v1", ...claude(url) })],
  ])("goes on with Claude through %s", async (_, modelAt) => {
    const { askTwice, accepted } = await start(modelAt);
    await askTwice();
    expectEachToExtendTheLast(accepted);
    for (const body of accepted) expect(findAll(body, "cache_control")).toHaveLength(4);
  });

  it("replaces the markers of the application and of LangChain's caching middleware", async () => {
    const cache_control = { type: "ephemeral" };
    const { ask, accepted } = await start(LANGCHAIN_MODELS.anthropic, {
      options: { retention: "long" },
      before: [langchain.anthropicPromptCachingMiddleware({ minMessagesToCache: 0 })],
      systemPrompt: new langchain.SystemMessage({ content: [{ type: "text", text: "Be brief.", cache_control }] }),
      tools: [toolNamed("ask", { extras: { cache_control } }), toolNamed("read", { extras: { strict: true } })],
    });
    const { messages } = await ask([{ type: "text", text: "Question", cache_control }]);
    for (const body of accepted)
      expect(findAll(body, "cache_control")).toEqual(Array(4).fill({ ...cache_control, ttl: "1h" }));
    expect(accepted[0].tools[0]).toMatchObject({ name: "read", strict: true });
    expect(messages[0].content).toEqual([{ type: "text", text: "Question", cache_control }]);
  });

  it("has Anthropic place the marker on a result that is a list", async () => {
    const tools = [toolNamed("read", {}, [{ type: "text", text: RESULT }])];
    const { askTwice, accepted } = await start(LANGCHAIN_MODELS.anthropic, { tools });
    await askTwice();
    expectEachToExtendTheLast(accepted);
    expect(accepted.map((body) => findAll(body.messages, "cache_control").length)).toEqual([1, 0, 0, 1, 0, 0]);
    expect(accepted.map((body) => +Boolean(body.cache_control))).toEqual([0, 1, 1, 0, 1, 1]);
  });

  it("follows ChatOpenAI to the Responses API when a hosted tool needs it", async () => {
    const tools = [{ type: "mcp", server_label: "docs", headers: { key: "secret" } }, toolNamed("read")];
    const { gate, ask, accepted } = await start((url) => openAi(url, { model: "gpt-4.1" }), { tools });
    const prepare = vi.spyOn(gate, "prepare");
    await ask("Hello");
    expect(prepare.mock.calls[0][0].format).toBe("openai-responses");
    expect(JSON.stringify(prepare.mock.calls)).not.toContain("secret");
    expect(accepted[0].tools[0]).toEqual(tools[0]);
  });

  it("keeps the model's own cache key", async () => {
    const { ask, accepted } = await start((url) => openAi(url, { promptCacheKey: "mine" }));
    await ask("Hello");
    expect(accepted[0].prompt_cache_key).toBe("mine");
  });

  it("goes by what an MCP tool says of itself in a plan", async () => {
    const hinted = (name, readOnlyHint) => toolNamed(name, { metadata: { annotations: { readOnlyHint } } });
    const tools = [hinted("fetch", false), hinted("tides", true)];
    const { ask, accepted } = await start(LANGCHAIN_MODELS.anthropic, { tools, options: { plan: true } });
    await ask("Hello");
    expect(read(accepted[0]).toolNames).toEqual(["tides"]);
  });

  it("reports the usage of a structured answer", async () => {
    const responseFormat = langchain.toolStrategy(schema.meta({ title: "answer" }));
    const { gate, ask, accepted } = await start(LANGCHAIN_MODELS.chat, { responseFormat });
    expect((await ask(`Question: call answer. ${RESULT}`)).structuredResponse).toEqual({ path: "a" });
    expect(read(accepted[0]).toolNames).toEqual(["read", "answer"]);
    expect((await gate.stats()).bill.reported.calls).toBe(1);
  });

  it("prepares a call anew for a fallback model", async () => {
    const { url, accepted } = await startProvider();
    const before = [langchain.modelFallbackMiddleware(LANGCHAIN_MODELS.responses(url))];
    const fetch = async () => new Response("Overloaded", { status: 529 });
    const overloaded = (other) => new ChatAnthropic({ model: CLAUDE, ...claude(other), clientOptions: { fetch } });
    const { ask } = await start(overloaded, { before });
    await ask("Question");
    expectEachToExtendTheLast(accepted);
    expect(findAll(accepted, "cache_control")).toEqual([]);
    expect(findAll(accepted[2], "prompt_cache_breakpoint")).toHaveLength(3);
  });

  it("refuses a history that is kept by the provider", async () => {
    const modelKwargs = { conversation: "conv_1" };
    const { ask } = await start((url) => openAi(url, { useResponsesApi: true, modelKwargs }));
    await expect(ask("Hello")).rejects.toThrow(/whole history.*conversation/);
  });
});
