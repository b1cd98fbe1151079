import { describe, expect, it } from "vitest";
import { roleInHistory } from "../../src/cache/facts.ts";
import { cacheTerms } from "../../src/cache/terms.ts";
import { modelOf } from "./shipped-models.ts";

describe("the shipped models", () => {
  it.each([
    ["~anthropic/claude-opus-latest", 0.05],
    ["gemini-flash-latest", 0.1],
    ["gemini-4-neon", 0.05],
    ["us.xai.grok-4.3", 0.16],
    ["xai:grok-4.7", 0.25],
    ["deepseek:deepseek-v4-pro", 0.033],
    ["accounts/fireworks/models/glm-5p3-flash", 0.2],
    ["kimi-k2.6", 0.17],
    ["global.moonshotai.kimi-k3", 0.1],
    ["MiniMax-M3", 0.2],
    ["codestral-latest", 0.1],
    ["qwen3.7-max", 0.2],
    ["qwen4-max", 0.05],
    ["llama3", undefined],
  ])("read %s from the cache at %s of the price", (raw, read) => {
    expect(cacheTerms(modelOf(raw).facts, "short")?.read).toBe(read);
  });

  it("follow an operator's own entry for a -latest id, and an operator's alias of one", () => {
    const { facts } = modelOf("claude-opus-latest", "models: { claude-opus-latest: { cacheMinimum: 7 } }");
    expect(facts.cacheMinimum).toBe(7);
    expect(modelOf("prod", "aliases: { prod: claude-opus-latest }").facts.cacheMinimum).toBe(512);
  });

  it.each([
    ["mistral-large-latest", false],
    ["mistral:7b", false],
    ["ollama:devstral:24b", false],
    ["mistralai:open-mistral-nemo", false],
    ["openrouter/mistralai/mixtral-8x22b-instruct", false],
    ["@cf/mistralai/mistral-small-3.1-24b-instruct", false],
    ["eu.mistral.pixtral-large-2502-v1:0", false],
    ["azure_ai/Ministral-3B", false],
    ["bartowski/mistralai_Magistral-Small-2509-GGUF", false],
    ["mistral/zai-glm-5-3", true],
    ["gpt-5.6-sol", true],
    [undefined, true],
  ])("know whether %s takes a user's message after a tool's: %s", (raw, takes) => {
    expect(modelOf(raw).facts.userAfterTool).toBe(takes);
  });
});

describe("the role for instructions inside the history", () => {
  it.each([
    ["anthropic", "claude-opus-4-8", "system"],
    ["anthropic", "claude-opus-6", "system"],
    ["anthropic", "anthropic:claude-sonnet-5-5", "system"],
    ["anthropic", "claude-haiku-5-5", "system"],
    ["anthropic", "us.anthropic.claude-mythos-5-1", "system"],
    ["anthropic", "claude-opus-4-7", undefined],
    ["anthropic", "claude-sonnet-5", undefined],
    ["anthropic", "openrouter/anthropic/claude-opus-5", undefined],
    ["anthropic", "some-gateway/claude-opus-5", undefined],
    ["anthropic", "gpt-5.6-sol", undefined],
    ["anthropic", "kimi-k3", undefined],
    ["bedrock", "us.anthropic.claude-opus-5", undefined],
    ["gemini", "gemini-4-neon", undefined],
    ["openai-responses", "gpt-4.1", "developer"],
    ["openai-responses", "ft:gpt-5.2:acme:support:a1b2", "developer"],
    ["openai-responses", "openai-codex/gpt-6.2-sol", "developer"],
    ["openai-responses", "gpt-oss-120b", undefined],
    ["openai-chat", "azure/gpt-5.6-sol", "developer"],
    ["openai-chat", "openrouter/openai/gpt-5.6-sol", "developer"],
    ["openai-chat", "kimi-k3", "system"],
    ["openai-chat", "openrouter/moonshotai/kimi-k3", undefined],
    ["openai-chat", "litellm_proxy/gpt-5.6-sol", undefined],
    ["openai-chat", "claude-opus-5", undefined],
    ["openai-chat", "qwen3:8b", undefined],
    ["openai-chat", undefined, undefined],
  ])("in %s for %s is %s", (format, raw, role) => {
    expect(roleInHistory(format, modelOf(raw))).toBe(role);
  });

  it("follows what an operator knows of a gateway", () => {
    const model = modelOf(
      "litellm_proxy/gpt-5.6-sol",
      "gateways: { litellm_proxy/: { systemInHistory: [openai-chat] } }",
    );
    expect(roleInHistory("openai-chat", model)).toBe("developer");
    expect(roleInHistory("openai-responses", model)).toBeUndefined();
  });
});
