import { describe, expect, it } from "vitest";
import { FORMATS, RETENTIONS } from "../../src/contract/codes.ts";
import { BuildReply } from "../../src/contract/replies.ts";
import { openApp } from "../support/app.ts";
import { openGate, STOPPED_CLOCK } from "../support/catalog.ts";
import { findAll } from "./limits.ts";

const context = { memory: "Prefers tea.", now: "09:00" };

/** What a request asks of the cache: its markers, and OpenAI's fields beside the key. */
function asked({ request }) {
  const markers = ["cache_control", "cachePoint", "prompt_cache_breakpoint"].flatMap((it) => findAll(request, it));
  const words = markers.map((marker) => marker.ttl ?? "marker");
  return [...words, request.prompt_cache_retention, request.prompt_cache_options?.mode].filter(Boolean).join(" ");
}

const UNMARKED = "no-cache-markers";
const UNAVAILABLE = "retention-unavailable";

describe("provider formats", () => {
  it("ask for a retention where the model takes it, and warn where it does not", async () => {
    const gate = await openGate();
    const cases = [
      ["anthropic", "claude-sonnet-4-6", "short", "marker marker"],
      ["anthropic", "claude-opus-9", "long", "1h 1h"],
      ["anthropic", "claude-sonnet-4-6", "off", ""],
      ["anthropic", "kimi-k2", "short", "", UNMARKED],
      ["anthropic", undefined, "long", "", UNMARKED],
      ["bedrock", "us.anthropic.claude-sonnet-4-6", "long", "1h 1h"],
      ["bedrock", "anthropic.claude-opus-4-1-20250805-v1:0", "long", "marker marker", UNAVAILABLE],
      ["bedrock", "anthropic.claude-sonnet-4-20250514-v1:0", "long", "marker marker", UNAVAILABLE],
      ["bedrock", "anthropic.claude-3-7-sonnet-20250219-v1:0", "short", "marker marker"],
      ["bedrock", "anthropic.claude-3-5-sonnet-20241022-v2:0", "short", "", UNMARKED],
      ["bedrock", "us.amazon.nova-2-lite-v1:0", "long", "marker marker", UNAVAILABLE],
      ["bedrock", "amazon.nova-2-sonic-v1:0", "short", "", UNMARKED],
      ["bedrock", "openai.gpt-6.1-sol", "short", ""],
      ["bedrock", "openai.gpt-6.1-sol", "long", "", UNAVAILABLE],
      ["bedrock", "us.moonshotai.kimi-k3.1", "short", ""],
      ["bedrock", "global.xai.grok-4.7", "short", ""],
      ["bedrock", "moonshotai.kimi-k2.5", "short", "", UNMARKED],
      ["bedrock", "openai.gpt-oss-120b-1:0", "short", "", UNMARKED],
      ["bedrock", "minimax.minimax-m2.5", "short", "", UNMARKED],
      ["anthropic", "MiniMax-M3", "short", ""],
      ["anthropic", "MiniMax-M2.7", "off", "", UNAVAILABLE],
      ["openai-responses", "openai-codex/gpt-6.2-sol", "short", ""],
      ["openai-responses", "openai-codex/gpt-6.2-sol", "off", "", UNAVAILABLE],
      ["openai-responses", "openai-codex/gpt-5.5", "long", "", UNAVAILABLE],
      ["openai-responses", "gpt-sol-latest", "long", "12h 12h"],
      ["openai-chat", "litellm_proxy/claude-opus-4-8", "short", "marker marker"],
      ["openai-chat", "LiteLLM:bedrock/us.anthropic.claude-opus-4-8", "long", "1h 1h"],
      ["openai-chat", "openrouter:anthropic/claude-opus-5", "short", "marker marker"],
      ["openai-chat", "litellm_proxy/llama3", "short", ""],
      ["openai-responses", "gpt-5.6-sol", "short", "marker marker"],
      ["openai-responses", "gpt-5.10", "long", "12h 12h"],
      ["openai-responses", "gpt-6.1-sol", "off", "explicit"],
      ["openai-responses", "gpt-5.5", "long", "24h"],
      ["openai-responses", "gpt-5.1-codex-mini", "long", "24h"],
      ["openai-responses", "gpt-4.1-2025-04-14", "long", "24h"],
      ["openai-responses", "gpt-4.1-mini", "long", "", UNAVAILABLE],
      ["openai-responses", "gpt-5.4-nano", "long", "", UNAVAILABLE],
      ["openai-responses", "gpt-5.4", "off", "", UNAVAILABLE],
      ["openai-responses", "claude-opus-5", "short", "", UNMARKED],
      ["openai-chat", "gpt-5.6-sol", "long", "marker marker", UNAVAILABLE],
      ["openai-chat", "gpt-4o", "short", ""],
      ["openai-chat", "openrouter/anthropic/claude-opus-5", "long", "1h 1h"],
      ["openai-chat", "anthropic/claude-opus-5", "short", "", UNMARKED],
      ["openai-chat", "llama3", "short", ""],
      ["openai-chat", "llama3", "long", "", UNAVAILABLE],
      ["gemini", "gemini-2.5-pro", "short", ""],
      ["gemini", "gemini-2.5-pro", "long", "", UNAVAILABLE],
    ];
    const seen = [];
    for (const [format, model, retention] of cases) {
      const reply = await gate.build({ agent: "coder", format, model, retention, context });
      seen.push([format, model, retention, asked(reply), ...reply.warnings.map(({ code }) => code)]);
    }
    expect(seen).toEqual(cases);
  });

  it("send an older GPT no breakpoint, and another maker's none of OpenAI's fields", async () => {
    const gate = await openGate();
    const sent = async (model: string) => {
      const { request } = await gate.build({ agent: "coder", format: "openai-chat", model });
      return JSON.stringify(request).match(/prompt_cache_\w+/g) ?? [];
    };
    for (const model of [
      "gpt-35-turbo-16k",
      "azure/gpt-35-turbo-0125",
      "azure/gpt-41",
      "gpt-41-mini",
      "gpt-51",
      "gpt-4o",
    ])
      expect(await sent(model), model).toEqual(["prompt_cache_key"]);
    for (const model of ["EleutherAI/gpt-neox-20b", "gpt-j-6b", "gpt-2-xl", "gpt-oss:20b"])
      expect(await sent(model), model).toEqual([]);
  });

  it("send no block for an empty session, and keep the turn out of the request", async () => {
    const gate = await openGate();
    const request = { agent: "coder", model: "claude-opus-5", context: { now: "09:00" } };
    const { prompt } = await gate.build(request);
    const reply = await gate.build({ ...request, format: "anthropic" });
    expect(reply.request).toEqual({
      system: [{ type: "text", text: prompt.prefix, cache_control: { type: "ephemeral" } }],
    });
    expect(reply.turn).toBe(prompt.turn);
  });

  it("key OpenAI's cache by the prefix, so that sessions share it", async () => {
    const gate = await openGate();
    for (const sessionKey of ["a", "b"]) {
      const reply = await gate.build({ agent: "coder", model: "gpt-5.4", format: "openai-chat", sessionKey });
      expect(reply.request.prompt_cache_key).toBe(reply.cache.key);
    }
  });

  it("give other vendors a plain string and no OpenAI field", async () => {
    const gate = await openGate();
    const request = { agent: "coder", model: "openai/gpt-oss-120b", context };
    const { text } = await gate.build({ ...request, format: "text" });
    const reply = await gate.build({ ...request, format: "openai-chat" });
    expect(reply.request).toEqual({ messages: [{ role: "system", content: text }] });
  });

  it("follow an operator's models and aliases", async () => {
    const gate = await openGate({
      "models.yaml": "aliases: { prod-chat: gpt-5.6 }\nmodels: { kimi: { markers: [cache-control] } }\n",
    });
    expect(asked(await gate.build({ agent: "coder", model: "kimi-k2", format: "anthropic" }))).toBe("marker");
    expect(asked(await gate.build({ agent: "coder", model: "prod-chat", format: "openai-chat" }))).toBe("marker");
  });

  it("follow an operator's gateways, and corrections to the shipped ones", async () => {
    const gate = await openGate({
      "models.yaml": "gateways: { Corp/: { cacheControl: true }, openrouter/: { cacheKey: false } }\n",
    });
    const build = (model) => gate.build({ agent: "coder", model, format: "openai-chat" });
    expect(asked(await build("corp/claude-opus-5"))).toBe("marker");
    expect(asked(await build("other/corp/claude-opus-5"))).toBe("");
    const reply = await build("openrouter/anthropic/claude-opus-5");
    expect([asked(reply), reply.request.prompt_cache_key]).toEqual(["marker", undefined]);
  });

  it("send the cache key to the hosts that route by it, and to no other", async () => {
    const gate = await openGate();
    const keyed = [
      "grok-4.7",
      "xai:grok-4",
      "mistral-large-latest",
      "mistral/codestral-2508",
      "openrouter/z-ai/glm-5.3",
      "openai-codex/gpt-6.2-sol",
    ];
    const plain = ["azure_ai/mistral-large-3", "mistralai/Devstral-Small-2507", "groq:mistral-saba", "deepseek-v4-pro"];
    for (const format of ["openai-chat", "openai-responses"]) {
      for (const model of [...keyed, ...plain]) {
        const { request, cache } = await gate.build({ agent: "coder", model, format });
        expect(request.prompt_cache_key, model).toBe(keyed.includes(model) ? cache.key : undefined);
      }
    }
  });

  it.each([
    "openrouter/anthropic/claude-opus-5",
    "litellm_proxy/claude-opus-4-8",
    "claude-opus-5",
    "gpt-5.6-sol",
    "grok-4",
  ])("give %s the same chat message at every retention, but for the markers", async (model) => {
    const gate = await openGate();
    const withoutMarkers = (key, value) =>
      ["cache_control", "prompt_cache_breakpoint"].includes(key) ? undefined : value;
    const messages = new Set();
    for (const retention of RETENTIONS) {
      const { request } = await gate.build({ agent: "coder", model, format: "openai-chat", retention, context });
      messages.add(JSON.stringify(request.messages, withoutMarkers));
    }
    expect(messages.size).toBe(1);
  });

  it("are the same over HTTP, where the texts are spliced in, as in the library", async () => {
    const { post } = await openApp(undefined, STOPPED_CLOCK);
    const gate = await openGate(undefined, STOPPED_CLOCK);
    const memory = '"Quoted" \\ 한국어 🙂 $& \u2028'.repeat(40);
    for (const model of ["claude-opus-5", "gpt-5.6-sol", "llama3"]) {
      for (const format of FORMATS) {
        for (const retention of RETENTIONS) {
          const request = { agent: "coder", model, format, retention, context: { memory, now: "09:00" } };
          const reply = (await post("/build", request)).json();
          expect(BuildReply.parse(reply)).toEqual(await gate.build(request));
        }
      }
    }
  });
});
