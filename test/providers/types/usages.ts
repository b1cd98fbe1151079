/**
 * One call's usage in each SDK's own type: 1,000 tokens of input, of which 600 were read and, where the provider bills
 * writes, 300 were written, 100 of them for the long lifetime.
 */
import type { LanguageModelV4Usage } from "@ai-sdk/provider";
import type Anthropic from "@anthropic-ai/sdk";
import type { TokenUsage } from "@aws-sdk/client-bedrock-runtime";
import type { GenerateContentResponseUsageMetadata } from "@google/genai";
import type { UsageMetadata } from "@langchain/core/messages";
import { Usage as AgentsUsage } from "@openai/agents";
import type { LanguageModelUsage } from "ai";
import type OpenAI from "openai";

export const anthropicUncached: Anthropic.Usage = {
  input_tokens: 1000,
  output_tokens: 20,
  cache_read_input_tokens: null,
  cache_creation_input_tokens: null,
  cache_creation: null,
  inference_geo: null,
  output_tokens_details: null,
  server_tool_use: null,
  service_tier: null,
  speed: null,
};

const writes = { ephemeral_5m_input_tokens: 200, ephemeral_1h_input_tokens: 100 };

export const anthropic: Anthropic.Usage = {
  ...anthropicUncached,
  input_tokens: 100,
  cache_read_input_tokens: 600,
  cache_creation_input_tokens: 300,
  cache_creation: writes,
};

export const bedrockUncached: TokenUsage = { inputTokens: 1000, outputTokens: 20, totalTokens: 1020 };

export const bedrock: TokenUsage = {
  ...bedrockUncached,
  inputTokens: 100,
  cacheReadInputTokens: 600,
  cacheWriteInputTokens: 300,
  cacheDetails: [
    { ttl: "1h", inputTokens: 100 },
    { ttl: "5m", inputTokens: 200 },
  ],
};

export const responses: OpenAI.Responses.ResponseUsage = {
  input_tokens: 1000,
  output_tokens: 20,
  total_tokens: 1020,
  input_tokens_details: {
    cached_tokens: 600,
    cache_write_tokens: 300,
    cache_write_tokens_details: { ttl_30m_tokens: 200, ttl_12h_tokens: 100 },
  },
  output_tokens_details: { reasoning_tokens: 0 },
};

export const chatUncached: OpenAI.CompletionUsage = { prompt_tokens: 1000, completion_tokens: 20, total_tokens: 1020 };

export const chat: OpenAI.CompletionUsage = {
  ...chatUncached,
  prompt_tokens_details: { cached_tokens: 600, cache_write_tokens: 300 },
};

export const gemini: GenerateContentResponseUsageMetadata = { promptTokenCount: 1000, cachedContentTokenCount: 600 };

export const aiSdk: LanguageModelUsage = {
  inputTokens: 1000,
  inputTokenDetails: { noCacheTokens: 100, cacheReadTokens: 600, cacheWriteTokens: 300 },
  outputTokens: 20,
  outputTokenDetails: { textTokens: undefined, reasoningTokens: undefined },
  totalTokens: 1020,
};

export const aiSdkUncached: LanguageModelUsage = {
  ...aiSdk,
  inputTokenDetails: { noCacheTokens: undefined, cacheReadTokens: undefined, cacheWriteTokens: undefined },
};

export const aiSdkMiddleware: LanguageModelV4Usage = {
  inputTokens: { total: 1000, noCache: 100, cacheRead: 600, cacheWrite: 300 },
  outputTokens: { total: 20, text: undefined, reasoning: undefined },
  raw: { input_tokens: 100, cache_creation: writes },
};

export const langChain: UsageMetadata = {
  input_tokens: 1000,
  output_tokens: 20,
  total_tokens: 1020,
  input_token_details: { cache_read: 600, cache_creation: 300 },
};

/** A run of two calls. */
export const agents = new AgentsUsage({
  inputTokens: 400,
  outputTokens: 10,
  inputTokensDetails: { cached_tokens: 100, cache_write_tokens: 300 },
});
agents.add(new AgentsUsage({ inputTokens: 600, outputTokens: 10, inputTokensDetails: { cached_tokens: 500 } }));
