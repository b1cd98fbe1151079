import { createAnthropic } from "@ai-sdk/anthropic";
import { createOpenAI } from "@ai-sdk/openai";
import { ChatAnthropic } from "@langchain/anthropic";
import { generateText, wrapLanguageModel } from "ai";
import { describe, expect, it } from "vitest";
import * as z from "zod";
import { LIMITS } from "../../src/contract/limits.ts";
import { readUsage, Usage } from "../../src/contract/usage.ts";
import * as usages from "./types/usages.ts";

const WITH_LIFETIMES = { plain: 100, read: 600, written: 300, writtenLong: 100 };
const WITH_WRITES = { ...WITH_LIFETIMES, writtenLong: undefined };
const READS_ONLY = { plain: 400, read: 600, written: 0, writtenLong: undefined };
const UNCACHED = { plain: 1000, read: 0, written: 0, writtenLong: undefined };

const SHAPES = {
  ...usages,
  deepSeek: { ...usages.chatUncached, prompt_cache_hit_tokens: 600, prompt_cache_miss_tokens: 400 },
  kimi: { ...usages.chatUncached, cached_tokens: 600, prompt_tokens_details: null },
  liteLlm: {
    ...usages.chatUncached,
    prompt_tokens_details: { cached_tokens: 600 },
    cache_read_input_tokens: 600,
    cache_creation_input_tokens: 300,
  },
  twoShapesThatAgree: { ...usages.anthropic, ...usages.chat },
};

const answerWith = (body) => async () => Response.json(body);
const claudeAnswers = answerWith({
  id: "msg_1",
  type: "message",
  role: "assistant",
  model: "claude-opus-5",
  content: [{ type: "text", text: "Hello." }],
  stop_reason: "end_turn",
  usage: usages.anthropic,
});
const gptAnswers = answerWith({
  id: "resp_1",
  created_at: 1,
  model: "gpt-5.6-sol",
  output: [],
  usage: usages.responses,
});

describe("usage", () => {
  it.each([
    ["anthropic", WITH_LIFETIMES],
    ["anthropicUncached", UNCACHED],
    ["bedrock", WITH_LIFETIMES],
    ["bedrockUncached", UNCACHED],
    ["responses", WITH_LIFETIMES],
    ["chat", WITH_WRITES],
    ["chatUncached", UNCACHED],
    ["deepSeek", READS_ONLY],
    ["kimi", READS_ONLY],
    ["liteLlm", WITH_WRITES],
    ["gemini", READS_ONLY],
    ["aiSdk", WITH_WRITES],
    ["aiSdkUncached", UNCACHED],
    ["aiSdkMiddleware", WITH_LIFETIMES],
    ["langChain", WITH_WRITES],
    ["agents", WITH_WRITES],
    ["twoShapesThatAgree", WITH_LIFETIMES],
  ])("in the shape %s is read as it came, as JSON, and as the schema leaves it", (shape, expected) => {
    const usage = SHAPES[shape];
    for (const form of [usage, JSON.parse(JSON.stringify(usage)), Usage.parse(usage)])
      expect(readUsage(form)).toEqual(expected);
  });

  it.each([
    ["Anthropic", createAnthropic({ apiKey: "none", fetch: claudeAnswers })("claude-opus-5")],
    ["OpenAI", createOpenAI({ apiKey: "none", fetch: gptAnswers })("gpt-5.6-sol")],
  ])("from %s is read from the AI SDK's middleware, step and result", async (_, model) => {
    let seen: unknown;
    const wrapGenerate = async ({ doGenerate }) => {
      const result = await doGenerate();
      seen = result.usage;
      return result;
    };
    const result = await generateText({
      model: wrapLanguageModel({ model, middleware: { wrapGenerate } }),
      prompt: "Hi.",
    });
    expect(readUsage(seen)).toEqual(WITH_LIFETIMES);
    expect(readUsage(result.steps[0].usage)).toEqual(WITH_LIFETIMES);
    expect(readUsage(result.usage)).toMatchObject({ plain: 100, read: 600, written: 300 });
  });

  it("from Anthropic is read from LangChain's message", async () => {
    const model = new ChatAnthropic({
      model: "claude-opus-5",
      apiKey: "none",
      clientOptions: { fetch: claudeAnswers },
    });
    expect(readUsage((await model.invoke("Hi.")).usage_metadata)).toEqual(WITH_WRITES);
  });

  it.each([
    ["a negative count", { ...usages.anthropic, cache_read_input_tokens: -1 }, ".cache_read_input_tokens"],
    ["a fraction", { ...usages.bedrock, inputTokens: 1.5 }, ".inputTokens"],
    ["a count in quotes", { prompt_tokens: "1000" }, ".prompt_tokens"],
    ["NaN", { promptTokenCount: Number.NaN }, ".promptTokenCount"],
    ["a huge count", { inputTokens: { total: LIMITS.usageTokens + 1 } }, ".inputTokens.total"],
    [
      "a bad entry",
      { inputTokens: 5, inputTokensDetails: [{}, { cached_tokens: -1 }] },
      ".inputTokensDetails.1.cached_tokens",
    ],
    ["more cached than sent", { ...usages.responses, input_tokens: 899 }, ".input_tokens"],
    ["parts that do not add up", { ...SHAPES.deepSeek, prompt_cache_miss_tokens: 500 }, ".prompt_tokens"],
    ["more long writes than writes", { ...usages.anthropic, cache_creation_input_tokens: 99 }, ".input_tokens"],
    ["Anthropic's fields with OpenAI's", { ...usages.anthropic, ...usages.responses }, ".input_tokens"],
    ["Bedrock's fields with the AI SDK's", { ...usages.bedrock, ...usages.aiSdk }, ".inputTokens"],
    ["an older AI SDK's shape", { inputTokens: 1000, cachedInputTokens: 600 }, ".cachedInputTokens"],
    ["no count of the input", { ...usages.anthropic, input_tokens: null }, ""],
    ["an unknown shape", { promptTokens: 1000 }, ""],
    ["a whole answer", { usage: usages.chat }, ""],
    ["a list", [usages.chat], ""],
    ["null", null, ""],
    ["nothing", undefined, ""],
  ])("with %s is refused, by the name of the field", (_, usage, field) => {
    const path = `reports.3.usage${field}`;
    expect(() => readUsage(usage, "reports.3.usage")).toThrow(
      expect.objectContaining({
        name: "PromptgateError",
        status: 400,
        issues: [{ path, message: expect.any(String) }],
      }),
    );
  });

  it("has a schema that OpenAPI can describe", () => {
    expect(z.toJSONSchema(Usage, { io: "input" }).properties).toHaveProperty("prompt_tokens");
  });
});
