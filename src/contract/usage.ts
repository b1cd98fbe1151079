/** Usage objects as providers and agent frameworks give them, and what each says of a call's input. */
import * as z from "zod";
import { fieldError } from "./error.ts";
import { listProblems } from "./issues.ts";
import { LIMITS } from "./limits.ts";

/** A call's input tokens, by what they cost. `plain`, `read` and `written` add up to the whole input. */
export interface TokenUse {
  plain: number;
  read: number;
  written: number;
  /** The part of `written` at the long lifetime, or undefined where the usage does not say. */
  writtenLong: number | undefined;
}

const Count = z.int().min(0).max(LIMITS.usageTokens).nullish();

const AnthropicWrites = z.object({ ephemeral_1h_input_tokens: Count });
const BedrockWrites = z.array(z.object({ ttl: z.string().nullish(), inputTokens: Count }));
const OpenAiDetails = z.object({
  cached_tokens: Count,
  cache_write_tokens: Count,
  cache_write_tokens_details: z.object({ ttl_12h_tokens: Count }).nullish(),
});
/** The OpenAI Agents SDK keeps a list, with an entry for each call of a run. */
const OpenAiDetailsOrList = z.union([OpenAiDetails, z.array(OpenAiDetails)]);

/** Checks the fields that are read, and ignores all others. `readUsage` also checks that they make sense together. */
export const Usage = z.object({
  // Anthropic, OpenAI Responses and LangChain
  input_tokens: Count,
  cache_read_input_tokens: Count,
  cache_creation_input_tokens: Count,
  cache_creation: AnthropicWrites.nullish(),
  input_tokens_details: OpenAiDetailsOrList.nullish(),
  input_token_details: z.object({ cache_read: Count, cache_creation: Count }).nullish(),

  // OpenAI chat, OpenRouter, DeepSeek and Kimi
  prompt_tokens: Count,
  prompt_tokens_details: OpenAiDetails.nullish(),
  prompt_cache_hit_tokens: Count,
  prompt_cache_miss_tokens: Count,
  cached_tokens: Count,

  // Gemini
  promptTokenCount: Count,
  cachedContentTokenCount: Count,

  // Bedrock, the AI SDK and the OpenAI Agents SDK. In an AI SDK middleware, `inputTokens` is an object.
  inputTokens: z.union([Count, z.object({ total: Count, noCache: Count, cacheRead: Count, cacheWrite: Count })]),
  cacheReadInputTokens: Count,
  cacheWriteInputTokens: Count,
  cacheDetails: BedrockWrites.nullish(),
  inputTokenDetails: z.object({ noCacheTokens: Count, cacheReadTokens: Count, cacheWriteTokens: Count }).nullish(),
  inputTokensDetails: OpenAiDetailsOrList.nullish(),
  /** Of the AI SDK before version 6. It is known only so that it can be refused. */
  cachedInputTokens: Count,
  /** The provider's own usage, which the AI SDK passes on. Only it says which lifetime a write had. */
  raw: z
    .object({
      cache_creation: AnthropicWrites.nullish(),
      cacheDetails: BedrockWrites.nullish(),
      input_tokens_details: OpenAiDetails.nullish(),
    })
    .nullish(),
});
export type Usage = z.infer<typeof Usage>;

type Count = z.infer<typeof Count>;

/** What the fields of one shape say. */
interface Reading {
  /** The field that `input` came from. */
  field: string;
  input: Count;
  /** Anthropic and Bedrock leave cached tokens out of their count of the input. The others include them. */
  withoutCached?: true;
  read: Count;
  written?: Count;
  writtenLong?: Count;
  /** Some shapes also state how much was not read from the cache. */
  uncached?: Count;
}

/** Throws a 400 that names the field at fault. `path` is where the usage stands in the caller's request. */
export function readUsage(usage: unknown, path = "usage"): TokenUse {
  const parsed = Usage.safeParse(usage);
  if (!parsed.success) {
    const [problem] = listProblems(parsed.error.issues, usage);
    throw fieldError([path, ...(problem?.path ?? [])].join("."), problem?.message ?? "is not a usage object");
  }
  if (parsed.data.cachedInputTokens && !parsed.data.inputTokenDetails)
    throw fieldError(`${path}.cachedInputTokens`, "does not say if inputTokens includes it. Send AI SDK 7's usage");

  const [first, ...others] = readingsOf(parsed.data).filter(({ input }) => input != null);
  if (!first) {
    const fields = "input_tokens, prompt_tokens, promptTokenCount or inputTokens";
    throw fieldError(path, `is not a known usage object: it has no count in ${fields}`);
  }
  const use = tokenUseOf(first, path);
  // A gateway may give its figures in two shapes at once.
  for (const other of others) {
    const { plain, read, written } = tokenUseOf(other, path);
    if (plain !== use.plain || read !== use.read || written !== use.written)
      throw fieldError(`${path}.${other.field}`, "comes with the fields of two providers, and they disagree");
  }
  return use;
}

/** A reading for each shape that the fields may belong to. Shapes that share a name are told apart by their details. */
function readingsOf(usage: Usage): Reading[] {
  const chat = openAiCounts(usage.prompt_tokens_details);
  return [
    ...inputTokensInSnakeCase(usage),
    ...inputTokensInCamelCase(usage),
    {
      field: "prompt_tokens",
      input: usage.prompt_tokens,
      read: chat.read ?? usage.prompt_cache_hit_tokens ?? usage.cached_tokens ?? usage.cache_read_input_tokens,
      // LiteLLM gives Claude's writes under Anthropic's name.
      written: chat.written ?? usage.cache_creation_input_tokens,
      writtenLong: chat.writtenLong,
      uncached: usage.prompt_cache_miss_tokens,
    },
    { field: "promptTokenCount", input: usage.promptTokenCount, read: usage.cachedContentTokenCount },
  ];
}

/** OpenAI Responses, LangChain and Anthropic. */
function inputTokensInSnakeCase(usage: Usage): Reading[] {
  const count = { field: "input_tokens", input: usage.input_tokens };
  const { input_tokens_details: openAi, input_token_details: langChain } = usage;
  const readings: Reading[] = [];
  if (openAi) readings.push({ ...count, ...openAiCounts(openAi) });
  if (langChain) readings.push({ ...count, read: langChain.cache_read, written: langChain.cache_creation });

  const { cache_read_input_tokens: read, cache_creation_input_tokens: written } = usage;
  const writtenLong = usage.cache_creation?.ephemeral_1h_input_tokens;
  if (readings.length === 0 || read || written)
    readings.push({ ...count, withoutCached: true, read, written, writtenLong });
  return readings;
}

/** The AI SDK at its two levels, the OpenAI Agents SDK and Bedrock. */
function inputTokensInCamelCase(usage: Usage): Reading[] {
  const { inputTokens: input, inputTokenDetails: aiSdk, inputTokensDetails: agents, raw } = usage;
  const longInRaw =
    raw?.cache_creation?.ephemeral_1h_input_tokens ??
    openAiCounts(raw?.input_tokens_details).writtenLong ??
    longOnBedrock(raw?.cacheDetails);
  if (typeof input === "object" && input !== null) {
    const { total, cacheRead: read, cacheWrite: written, noCache: uncached } = input;
    return [{ field: "inputTokens.total", input: total, read, written, writtenLong: longInRaw, uncached }];
  }

  const count = { field: "inputTokens", input };
  const readings: Reading[] = [];
  if (aiSdk) {
    const { cacheReadTokens: read, cacheWriteTokens: written, noCacheTokens: uncached } = aiSdk;
    readings.push({ ...count, read, written, writtenLong: longInRaw, uncached });
  }
  if (agents) readings.push({ ...count, ...openAiCounts(agents) });

  const { cacheReadInputTokens: read, cacheWriteInputTokens: written } = usage;
  if (readings.length === 0 || read || written)
    readings.push({ ...count, withoutCached: true, read, written, writtenLong: longOnBedrock(usage.cacheDetails) });
  return readings;
}

function openAiCounts(details: Usage["input_tokens_details"]): Pick<Reading, "read" | "written" | "writtenLong"> {
  const calls = [details ?? []].flat();
  return {
    read: sum(calls.map((call) => call.cached_tokens)),
    written: sum(calls.map((call) => call.cache_write_tokens)),
    writtenLong: sum(calls.map((call) => call.cache_write_tokens_details?.ttl_12h_tokens)),
  };
}

function longOnBedrock(writes: Usage["cacheDetails"]): number | undefined {
  return sum((writes ?? []).map(({ ttl, inputTokens }) => (ttl === "1h" ? inputTokens : 0)));
}

/** Undefined where no count is given, which is not the same as zero. */
function sum(counts: Count[]): number | undefined {
  const given = counts.filter((count) => count != null);
  return given.length > 0 ? given.reduce((total, count) => total + count) : undefined;
}

function tokenUseOf(reading: Reading, path: string): TokenUse {
  const [input, read, written] = [reading.input ?? 0, reading.read ?? 0, reading.written ?? 0];
  const plain = reading.withoutCached ? input : input - read - written;
  const writtenLong = reading.writtenLong ?? undefined;
  const uncached = reading.uncached ?? plain;
  const field = `${path}.${reading.field}`;
  if (plain < 0) throw fieldError(field, `is ${input}, but includes ${read} tokens read and ${written} written`);
  // Providers differ on whether written tokens count as uncached.
  if (uncached !== plain && uncached !== plain + written)
    throw fieldError(field, `is ${input}, but its parts add up to ${uncached + read + written}`);
  if (writtenLong !== undefined && writtenLong > written)
    throw fieldError(field, `comes with ${writtenLong} tokens written for the long lifetime, of ${written} written`);
  return { plain, read, written, writtenLong };
}
