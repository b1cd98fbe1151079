import { createAnthropic } from "@ai-sdk/anthropic";
import { createOpenAI } from "@ai-sdk/openai";
import * as ai from "ai";
import { MockLanguageModelV4 } from "ai/test";
import { describe, expect, it, vi } from "vitest";
import * as z from "zod";
import { promptgateMiddleware } from "../../src/adapters/ai-sdk/index.ts";
import { findAll } from "../providers/limits.ts";
import { openGate } from "../support/catalog.ts";
import { AI_SDK_MODELS, CLAUDE, GPT } from "./frameworks.ts";
import { RESULT, startProvider } from "./provider.ts";
import { expectEachToExtendTheLast, read, textOf } from "./wire.ts";

const inputSchema = z.object({ path: z.string() });
const readTool = ai.tool({ inputSchema, execute: () => ({ lines: [RESULT] }) });
const user = (content) => ({ role: "user", content });

async function start(provider, options = {}) {
  const [gate, { url, accepted }] = [await openGate(), await startProvider()];
  const context = { memory: "First recall", now: "Monday" };
  const middleware = promptgateMiddleware({ gate, agent: "assistant", sessionKey: "chat", context, ...options });
  const model = ai.wrapLanguageModel({ model: AI_SDK_MODELS[provider](url), middleware });
  const settings = { model, maxRetries: 0, stopWhen: ai.stepCountIs(5), allowSystemInMessages: true };
  const generate = (call) => ai.generateText({ ...settings, ...call });
  return { gate, accepted, context, settings, generate };
}

describe("promptgate/ai-sdk", () => {
  it("goes on with a history that has been to the browser and back", async () => {
    const { settings, context, accepted } = await start("anthropic");
    const tools = { read: readTool };
    const shown = [];
    for (const text of ["Question one", "Question two"]) {
      shown.push({ id: text, role: "user", parts: [{ type: "text", text }] });
      const messages = await ai.convertToModelMessages(JSON.parse(JSON.stringify(shown)));
      const stream = ai.streamText({ ...settings, tools, messages }).toUIMessageStream();
      shown.push((await Array.fromAsync(ai.readUIMessageStream({ stream }))).at(-1));
      context.memory = "Second recall";
    }
    expect(accepted).toHaveLength(6);
    expectEachToExtendTheLast(accepted);
    expect(JSON.stringify(shown)).not.toMatch(/recall|Monday/);
  });

  it("goes on when an image comes as bytes and later as base64, and starts afresh for another image", async () => {
    const { generate, context, accepted } = await start("anthropic");
    const withImage = (data) => user([{ type: "file", mediaType: "image/png", data }]);
    const bytes = Buffer.alloc(1000, 7);
    const { responseMessages } = await generate({ messages: [withImage(bytes)] });
    context.memory = "Second recall";
    await generate({ messages: [withImage(bytes.toString("base64")), ...responseMessages, user("And?")] });
    expectEachToExtendTheLast(accepted);
    expect(accepted[0].messages[0].content[0]).toMatchObject({ type: "image" });
    await generate({ messages: [withImage(bytes.subarray(10)), ...responseMessages, user("And?")] });
    expect(JSON.stringify(accepted[2])).not.toContain("First recall");
  });

  it("starts afresh when the application's own system text changes", async () => {
    const { generate, accepted } = await start("anthropic");
    const { responseMessages } = await generate({ instructions: "Be brief.", prompt: "Hello" });
    await generate({ instructions: "Be thorough.", messages: [user("Hello"), ...responseMessages, user("And?")] });
    expect(read(accepted[1]).system.at(-1).text).toBe("Be thorough.");
    expect(JSON.stringify(accepted[1])).not.toMatch(/Be brief|signature/);
  });

  it("drops the application's markers wherever they are, and keeps its other options", async () => {
    const { generate, accepted } = await start("anthropic", { retention: "long" });
    const anthropic = { cacheControl: { type: "ephemeral" } };
    const providerOptions = { anthropic };
    const output = { type: "content", value: [{ type: "text", text: "Fine", providerOptions }] };
    const ids = { toolCallId: "a", toolName: "read" };
    await generate({
      instructions: { role: "system", content: "Be brief.", providerOptions },
      tools: { ask: { ...readTool, providerOptions }, read: readTool },
      messages: [
        { ...user([{ type: "text", text: "Hello", providerOptions }]), providerOptions },
        { role: "assistant", content: [{ type: "tool-call", ...ids, input: {}, providerOptions }] },
        { role: "tool", content: [{ type: "tool-result", ...ids, output, providerOptions }] },
        user("And?"),
      ],
      providerOptions: { anthropic: { ...anthropic, metadata: { userId: "ann" } } },
    });
    expect(findAll(accepted[0], "cache_control")).toEqual(Array(4).fill({ type: "ephemeral", ttl: "1h" }));
    expect(accepted[0].metadata).toEqual({ user_id: "ann" });
  });

  it("keeps a system message that only sets the effort", async () => {
    const { generate, accepted } = await start("anthropic");
    const effort = { role: "system", content: "", providerOptions: { anthropic: { effort: "low" } } };
    await generate({ messages: [effort, user("Hello")] });
    expect(accepted[0].messages[0]).toEqual({ role: "system", content: [], output_config: { effort: "low" } });
  });

  it("puts the tools' marker before a deferred tool and a hosted one, which cannot take it", async () => {
    const { generate, accepted } = await start("anthropic");
    const search = { ...readTool, providerOptions: { anthropic: { deferLoading: true } } };
    const web_search = createAnthropic().tools.webSearch_20250305();
    await generate({ prompt: "Hello", tools: { web_search, search, read: readTool } });
    expect(read(accepted[0])).toMatchObject({ toolNames: ["read", "search", "web_search"], markedTools: ["read"] });
  });

  it("adds nothing to the result of a call that the model's code is waiting for", async () => {
    const { generate, accepted } = await start("anthropic");
    const caller = { type: "code_execution_20250825", toolId: "run" };
    const input = { type: "programmatic-tool-call", code: "read()" };
    const ids = { toolCallId: "a", toolName: "read" };
    const calls = [
      { type: "tool-call", toolCallId: "run", toolName: "code_execution", input, providerExecuted: true },
      { type: "tool-call", ...ids, input: {}, providerOptions: { anthropic: { caller } } },
    ];
    const result = { type: "tool-result", ...ids, output: { type: "text", value: "Fine" } };
    await generate({
      tools: { read: readTool, code_execution: createAnthropic().tools.codeExecution_20250825() },
      messages: [user("Hello"), { role: "assistant", content: calls }, { role: "tool", content: [result] }],
    });
    expect(accepted[0].messages.at(-1).content).toEqual([{ type: "tool_result", tool_use_id: "a", content: "Fine" }]);
    expect(JSON.stringify(accepted[0].messages[0])).toContain("Monday");
  });

  it("marks a result that is a list for OpenAI, and keeps the application's own cache key", async () => {
    const { generate, accepted } = await start("responses");
    const toModelOutput = () => ({ type: "content", value: [{ type: "text", text: RESULT }] });
    const providerOptions = { openai: { promptCacheKey: "mine" } };
    await generate({ prompt: "Question", tools: { read: { ...readTool, toModelOutput } }, providerOptions });
    expect(read(accepted[2]).history.at(-1)).toMatchObject({ text: RESULT, marker: { mode: "explicit" } });
    expect(accepted[2].prompt_cache_key).toBe("mine");
  });

  it("sends an MCP server's token to the provider, and not to promptgate", async () => {
    const { gate, generate, accepted } = await start("responses", { plan: true });
    const prepare = vi.spyOn(gate, "prepare");
    const server = (serverLabel, allowedTools) =>
      createOpenAI().tools.mcp({
        serverLabel,
        serverUrl: "https://example.com/secret",
        authorization: "secret",
        allowedTools,
      });
    await generate({ prompt: "Hello", tools: { docs: server("docs", { readOnly: true }), shop: server("shop") } });
    expect(accepted[0].tools).toMatchObject([{ server_label: "docs", authorization: "secret" }]);
    expect(JSON.stringify(prepare.mock.calls)).not.toContain("secret");
  });

  it("leaves out every copy of Claude's thinking on OpenRouter after a fresh start", async () => {
    const { generate, accepted } = await start("openrouter");
    const tools = { read: readTool };
    const { responseMessages } = await generate({ prompt: "Question", tools });
    expect(findAll(accepted[2], "signature")).toHaveLength(2);
    await generate({
      instructions: "Be brief.",
      messages: [user("Question"), ...responseMessages, user("And?")],
      tools,
    });
    expect(findAll(accepted[3], "signature")).toEqual([]);
    expect(textOf(read(accepted[3]).history)).toContain("Done.");
  });

  it("keeps the private text out of the result, even where the request's body is asked for", async () => {
    const { generate } = await start("anthropic");
    const result = await generate({ prompt: "Hello", include: { requestBody: true } });
    expect(JSON.stringify(result.steps)).not.toMatch(/First recall|Monday/);
  });

  it("refuses a history that is kept by the provider", async () => {
    const { generate, accepted } = await start("responses");
    const providerOptions = { openai: { previousResponseId: "resp_1" } };
    await expect(generate({ prompt: "Hello", providerOptions })).rejects.toThrow(/whole history.*previousResponseId/);
    expect(accepted).toEqual([]);
  });
});

describe("a provider's name", () => {
  async function callThrough(provider, modelId, providerOptions = {}, options = {}) {
    const gate = await openGate();
    const prepare = vi.spyOn(gate, "prepare");
    const usage = { inputTokens: {}, outputTokens: {} };
    const doGenerate = { content: [], finishReason: { unified: "stop" }, usage, warnings: [] };
    const model = new MockLanguageModelV4({ provider, modelId, doGenerate });
    const middleware = promptgateMiddleware({ gate, agent: "assistant", sessionKey: "chat", ...options });
    await ai.generateText({ model: ai.wrapLanguageModel({ model, middleware }), prompt: "Hello", providerOptions });
    return { asked: prepare.mock.calls[0][0], sent: model.doGenerateCalls[0], stats: await gate.stats() };
  }

  it.each([
    ["googleVertex.anthropic.messages", CLAUDE, "anthropic", `googleVertex/${CLAUDE}`],
    ["bedrock.anthropic.messages", CLAUDE, "anthropic", `bedrock/${CLAUDE}`],
    ["google.vertex.chat", "gemini-4-neon", "gemini", "gemini-4-neon"],
    ["azure.responses", GPT, "openai-responses", `azure/${GPT}`],
    ["gateway", `anthropic/${CLAUDE}`, "anthropic", `gateway/anthropic/${CLAUDE}`],
    ["gateway", "meta/llama-4", "openai-chat", "gateway/meta/llama-4"],
    ["groq.chat", "llama-4", "openai-chat", "groq/llama-4"],
  ])("%s with %s is the format %s", async (provider, modelId, format, model) => {
    expect((await callThrough(provider, modelId)).asked).toMatchObject({ format, model });
  });

  it("gives way to the options model and format", async () => {
    const { sent } = await callThrough("proxy", "big", {}, { model: CLAUDE, format: "anthropic" });
    expect(sent.prompt[0].providerOptions).toEqual({ anthropic: { cacheControl: { type: "ephemeral" } } });
  });

  it.each([
    ["azure.responses", GPT, { azure: { store: false } }, "azure", "promptCacheKey"],
    ["azure.responses", GPT, {}, "openai", "promptCacheKey"],
    ["xai.responses", "grok-4.7", {}, "xai", "promptCacheKey"],
    ["openrouter", `openai/${GPT}`, {}, "openrouter", "prompt_cache_key"],
  ])("%s with %s and %o gets the cache key under %s.%s", async (provider, modelId, given, name, field) => {
    const { sent } = await callThrough(provider, modelId, given);
    expect(sent.providerOptions[name]).toMatchObject({ ...given[name], [field]: expect.any(String) });
  });

  it("gets none of the options under promptgate, and a call without usage is not reported", async () => {
    const { sent, stats } = await callThrough("gateway", "meta/llama-4", { promptgate: { memory: "Private" } });
    expect(sent.providerOptions).toEqual({});
    expect(stats.bill.reported.calls).toBe(0);
  });
});
