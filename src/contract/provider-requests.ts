/** The fields that each provider format gives, to be merged into that provider's request. */
import * as z from "zod";

const CacheControl = z.strictObject({ type: z.literal("ephemeral"), ttl: z.literal("1h").optional() });
const Breakpoint = z.strictObject({ mode: z.literal("explicit") });
const openAiCacheFields = {
  prompt_cache_key: z.string().max(64).optional(),
  prompt_cache_retention: z.literal("24h").optional(),
  prompt_cache_options: z.strictObject({ mode: z.literal("explicit") }).optional(),
};

export const AnthropicRequest = z.strictObject({
  system: z.array(
    z.strictObject({ type: z.literal("text"), text: z.string(), cache_control: CacheControl.optional() }),
  ),
});

const ChatPart = z.strictObject({
  type: z.literal("text"),
  text: z.string(),
  prompt_cache_breakpoint: Breakpoint.optional(),
  cache_control: CacheControl.optional(),
});

export const OpenAiChatRequest = z.strictObject({
  messages: z.array(z.strictObject({ role: z.literal("system"), content: z.union([z.string(), z.array(ChatPart)]) })),
  ...openAiCacheFields,
});

const InputPart = z.strictObject({
  type: z.literal("input_text"),
  text: z.string(),
  prompt_cache_breakpoint: Breakpoint.extend({ ttl: z.literal("12h").optional() }).optional(),
});

export const OpenAiResponsesRequest = z.strictObject({
  input: z.array(z.strictObject({ role: z.literal("developer"), content: z.array(InputPart) })),
  ...openAiCacheFields,
});

export const GeminiRequest = z.strictObject({
  systemInstruction: z.strictObject({ parts: z.array(z.strictObject({ text: z.string() })) }),
});

const CachePoint = z.strictObject({
  cachePoint: z.strictObject({ type: z.literal("default"), ttl: z.literal("1h").optional() }),
});

export const BedrockRequest = z.strictObject({
  system: z.array(z.union([z.strictObject({ text: z.string() }), CachePoint])),
});

export interface ProviderRequests {
  anthropic: z.infer<typeof AnthropicRequest>;
  "openai-chat": z.infer<typeof OpenAiChatRequest>;
  "openai-responses": z.infer<typeof OpenAiResponsesRequest>;
  gemini: z.infer<typeof GeminiRequest>;
  bedrock: z.infer<typeof BedrockRequest>;
}

export const ProviderRequest = z.union([
  AnthropicRequest,
  OpenAiChatRequest,
  OpenAiResponsesRequest,
  GeminiRequest,
  BedrockRequest,
]);

/** The field to add to a block or, for Bedrock, the block to add after it. */
const Marker = z.union([
  z.strictObject({ cache_control: CacheControl }),
  z.strictObject({ prompt_cache_breakpoint: InputPart.shape.prompt_cache_breakpoint.unwrap() }),
  CachePoint,
]);
export type Marker = z.infer<typeof Marker>;

export const Placement = z
  .strictObject({
    markers: z.strictObject({ tools: Marker.nullable(), prefix: Marker.nullable(), history: Marker.nullable() }),
    commonTools: z.int().min(0).describe("The tools' marker goes on the last of this many that can take one."),
    updateRole: z.enum(["system", "developer", "user"]),
    userAfterTool: z.boolean().describe("Whether a user's message may come straight after a tool's result."),
    bindsThinking: z.boolean().describe("Whether new system text or tools make earlier thinking blocks invalid."),
  })
  .describe("How to put markers and text into a request for this model. `prepare` does it for you.");
export type Placement = z.infer<typeof Placement>;
