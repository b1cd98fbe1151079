import { fileURLToPath } from "node:url";
import Anthropic from "@anthropic-ai/sdk";
import { BedrockRuntimeClient, ConverseCommand } from "@aws-sdk/client-bedrock-runtime";
import { GoogleGenAI } from "@google/genai";
import { execa } from "execa";
import OpenAI from "openai";
import { describe, expect, it } from "vitest";
import { createClient, prepareRequest } from "../../src/client/index.ts";
import { RETENTIONS } from "../../src/contract/codes.ts";
import { openApp } from "../support/app.ts";
import { HISTORIES } from "./histories.ts";
import { startProviders } from "./mock.ts";

const claude = (url) => new Anthropic({ baseURL: url, apiKey: "none", maxRetries: 0 });
const openAi = (url) => new OpenAI({ baseURL: `${url}/v1`, apiKey: "none", maxRetries: 0 });

const SEND = {
  anthropic: (url, model, request) => claude(url).messages.create({ model, max_tokens: 16, ...request }),
  "openai-chat": (url, model, request) => openAi(url).chat.completions.create({ model, ...request }),
  "openai-responses": (url, model, request) => openAi(url).responses.create({ model, ...request }),
  gemini: (baseUrl, model, request) =>
    new GoogleGenAI({ vertexai: false, apiKey: "none", httpOptions: { baseUrl } }).models.generateContent({
      model,
      ...request,
    }),
  bedrock: (endpoint, modelId, request) =>
    new BedrockRuntimeClient({
      endpoint,
      region: "us-east-1",
      defaultsMode: "standard",
      credentials: { accessKeyId: "none", secretAccessKey: "none" },
      maxAttempts: 1,
    }).send(new ConverseCommand({ modelId, ...request })),
};

const MODELS = {
  anthropic: ["claude-opus-5-5", "claude-haiku-4-5-20251001", "kimi-k2"],
  "openai-chat": ["gpt-5.6-sol", "gpt-5.4", "gpt-5.4-mini", "gpt-4o", "qwen3:8b", "openrouter/anthropic/claude-opus-5"],
  "openai-responses": ["gpt-6.1-sol", "gpt-5.5", "gpt-4.1", "gpt-4.1-mini", "o3", "gpt-oss-120b"],
  gemini: ["gemini-3.1-pro-preview"],
  bedrock: [
    "us.anthropic.claude-opus-4-6-v1",
    "anthropic.claude-sonnet-4-20250514-v1:0",
    "anthropic.claude-3-haiku-20240307-v1:0",
    "us.amazon.nova-pro-v1:0",
    "meta.llama3-70b-instruct-v1:0",
  ],
};

const context = { now: "Saturday, 09:00", memory: "Prefers tea.", notes: "It rains." };

describe("the vendors' SDKs", () => {
  it.each(Object.keys(SEND))("send %s, for each model and retention, within the provider's limits", async (format) => {
    const client = createClient({ baseUrl: await (await openApp()).listen() });
    const { url, accepted } = await startProviders({ http2: format === "bedrock" });
    const { ask, step } = HISTORIES[format];
    const { prefix } = (await client.build({ agent: "coder", model: MODELS[format][0] })).prompt;

    for (const model of MODELS[format]) {
      for (const retention of RETENTIONS) {
        const reply = await client.build({ agent: "coder", model, format, retention, context });
        for (const history of [[], [ask("Hello.")], [ask("Hello."), ...step]]) {
          await SEND[format](url, model, prepareRequest(reply, history).request);
          expect(JSON.stringify(accepted.at(-1))).toMatch(/^(?=.*Prefers tea)(?=.*Saturday, 09:00)(?=.*It rains)/);
        }
      }
    }
    expect(accepted).toHaveLength(MODELS[format].length * 9);
    expect(JSON.stringify(accepted[0])).toContain(JSON.stringify(prefix).slice(1, -1));
  });

  it("carry Claude's thinking across turns, which dropping an old turn would break", async () => {
    const client = createClient({ baseUrl: await (await openApp()).listen() });
    const { url, accepted } = await startProviders();
    const model = "claude-fable-5-1";
    const build = (now) => client.build({ agent: "coder", model, format: "anthropic", context: { now } });
    const hello = { role: "user", content: "Hello." };

    const first = prepareRequest(await build("09:00"), [hello]);
    const answer = { role: "assistant", content: (await SEND.anthropic(url, model, first.request)).content };
    const later = await build("09:05");
    await SEND.anthropic(url, model, prepareRequest(later, [...first.history, answer, hello]).request);
    expect(accepted).toHaveLength(2);
    await expect(SEND.anthropic(url, model, prepareRequest(later, [hello, answer, hello]).request)).rejects.toThrow(
      "bound to a different conversation",
    );
  });

  it.each([
    ["anthropic", "claude-opus-5-5", "claude-opus-5-5", "more than 4 markers"],
    ["openai-chat", "gpt-5.6-sol", "gpt-5.4", "too many breakpoints"],
    ["openai-responses", "gpt-5.4", "llama3", "unknown field prompt_cache_key"],
    ["bedrock", "anthropic.claude-opus-5", "meta.llama3-70b-instruct-v1:0", "no caching"],
  ])("are refused by the mock when %s for %s goes wrong on %s", async (format, builtFor, sentTo, reason) => {
    const client = createClient({ baseUrl: await (await openApp()).listen() });
    const { url } = await startProviders({ http2: format === "bedrock" });
    const reply = await client.build({ agent: "coder", model: builtFor, format, context });
    const { request } = prepareRequest(reply, [HISTORIES[format].ask("Hello.")]);
    if (format === "anthropic") request.system = [...request.system, ...request.system];
    await expect(SEND[format](url, sentTo, request)).rejects.toThrow(reason);
  });

  it("take each format's types with no cast, as do the examples", async () => {
    const project = fileURLToPath(new URL("types", import.meta.url));
    const { stdout, exitCode } = await execa("tsc", ["-p", project], { preferLocal: true, reject: false });
    expect({ stdout, exitCode }).toEqual({ stdout: "", exitCode: 0 });
  });
});
