/** What `models.yaml` can say of a model's cache, and of the gateways that a model is reached through. */
import * as z from "zod";
import type { ProviderFormat } from "../contract/codes.ts";

const Amount = z.number().min(0);

const Marker = z.enum([
  "cache-control",
  "cache-point",
  "cache-point-ttl",
  "breakpoint",
  "breakpoint-ttl",
  "retention-24h",
]);
export type Marker = z.infer<typeof Marker>;

export const CacheFacts = z.strictObject({
  vendor: z.enum(["anthropic", "openai", "google", "other"]),
  /** The cache markers and fields that it is known to take. */
  markers: z.array(Marker),
  /** These two formats cache only at a marker, as a rule. This lists those in which the model needs none. */
  cachesUnmarked: z.array(z.enum(["anthropic", "bedrock"])),
  /** Its maker's API routes by `prompt_cache_key`. OpenAI's models get the key without this. */
  cacheKey: z.boolean(),
  /** It takes a system or developer message inside the history. `roleInHistory` says in which formats. */
  systemInHistory: z.boolean(),
  /** It takes a user's message straight after a tool's result. */
  userAfterTool: z.boolean(),
  /** A Claude model from before adaptive thinking. Its thinking blocks outlast any change, and a tool loop needs them. */
  manualThinking: z.boolean().optional(),
  /** Dollars for a million tokens of plain input. */
  inputPrice: Amount.optional(),
  cacheMinimum: Amount.overwrite(Math.ceil).optional(),
  /** These prices are multiples of the price of plain input. Lifetimes are in seconds. */
  cacheRead: Amount.optional(),
  shortLifetime: Amount.optional(),
  shortWrite: Amount.optional(),
  longLifetime: Amount.optional(),
  longWrite: Amount.optional(),
});
export type CacheFacts = z.infer<typeof CacheFacts>;

/** A host that is named at the start of a model's id, such as `openrouter/`. */
export const Gateway = z.strictObject({
  /** It passes `cache_control` on to Claude in the format `openai-chat`. */
  cacheControl: z.boolean().optional(),
  /** Whether to send it `prompt_cache_key`. Where this is not given, only OpenAI's models get the key. */
  cacheKey: z.boolean().optional(),
  /** Markers that it refuses although the model takes them. */
  refuses: z.array(Marker).optional(),
  /** The formats in which it leaves a system or developer message at its place in the history. */
  systemInHistory: z.array(z.enum(["anthropic", "openai-chat", "openai-responses"])).optional(),
});
export type Gateway = z.infer<typeof Gateway>;

/** A model, as far as its cache goes. */
export interface CachingModel {
  /** As the caller wrote it. */
  raw: string | undefined;
  /** Without gateway or region, and with aliases applied. */
  id: string | undefined;
  facts: CacheFacts;
  /** Absent where the id names no host, and empty where it names one that `models.yaml` does not list. */
  gateway?: Gateway;
}

/** A marker that a model does not take fails the call, so where support is unknown there is none. */
export function takes({ facts, gateway }: CachingModel, marker: Marker): boolean {
  return facts.markers.includes(marker) && !gateway?.refuses?.includes(marker);
}

/** Whether `cache_control` in the format `openai-chat` reaches this model. */
export function takesCacheControlInChat(model: CachingModel): boolean {
  return model.facts.vendor === "anthropic" && model.gateway?.cacheControl === true && takes(model, "cache-control");
}

/** Many hosts serve Mistral's open weights, and some refuse a field that they do not know. So a named host decides. */
export function takesCacheKey({ facts, gateway }: CachingModel): boolean {
  const isOpenAi = facts.vendor === "openai";
  return gateway ? (gateway.cacheKey ?? isOpenAi) : isOpenAi || facts.cacheKey;
}

/** The role in which instructions can stand inside the history, or undefined where none is known to work. */
export function roleInHistory(format: ProviderFormat, model: CachingModel): "system" | "developer" | undefined {
  const { facts, gateway } = model;
  // Gemini has no such role. The types of Bedrock's Converse have one, but AWS documents it only for InvokeModel.
  if (!facts.systemInHistory || format === "gemini" || format === "bedrock") return undefined;
  if (gateway && !gateway.systemInHistory?.includes(format)) return undefined;
  // Whatever serves Claude in another format moves the message into the system text, or may do so.
  if (facts.vendor === "anthropic") return format === "anthropic" ? "system" : undefined;
  if (facts.vendor === "openai") return format === "anthropic" ? undefined : "developer";
  return format === "openai-chat" ? "system" : undefined;
}
