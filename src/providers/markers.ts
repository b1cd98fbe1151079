/** Each provider's cache marker, or undefined where this model should get none. */
import { type CachingModel, takes, takesCacheControlInChat } from "../cache/facts.ts";
import type { ProviderFormat, Retention } from "../contract/codes.ts";
import type { Marker } from "../contract/provider-requests.ts";

type MarkerWith<Field extends string> = Extract<Marker, Record<Field, object>> | undefined;

export function cacheControl(model: CachingModel, lifetime: Retention): MarkerWith<"cache_control"> {
  if (lifetime === "off" || !takes(model, "cache-control")) return undefined;
  return { cache_control: lifetime === "long" ? { type: "ephemeral", ttl: "1h" } : { type: "ephemeral" } };
}

export function cachePoint(model: CachingModel, lifetime: Retention): MarkerWith<"cachePoint"> {
  if (lifetime === "off" || !takes(model, "cache-point")) return undefined;
  return { cachePoint: lifetime === "long" ? { type: "default", ttl: "1h" } : { type: "default" } };
}

/** The lifetime is on the breakpoint, not the request: there it also type-checks against SDKs older than it. */
export function breakpoint(model: CachingModel, lifetime: Retention): MarkerWith<"prompt_cache_breakpoint"> {
  if (lifetime === "off" || model.facts.vendor !== "openai" || !takes(model, "breakpoint")) return undefined;
  return { prompt_cache_breakpoint: lifetime === "long" ? { mode: "explicit", ttl: "12h" } : { mode: "explicit" } };
}

export function markerIn(format: ProviderFormat, model: CachingModel, lifetime: Retention): Marker | undefined {
  if (format === "gemini") return undefined;
  if (format === "bedrock") return cachePoint(model, lifetime);
  const isControl = format === "anthropic" || (format === "openai-chat" && takesCacheControlInChat(model));
  return isControl ? cacheControl(model, lifetime) : breakpoint(model, lifetime);
}

/** Only Claude, in its maker's format and in Bedrock's, is known to take a marker among the tools. */
export function marksTools(format: string, { facts }: CachingModel): boolean {
  return facts.vendor === "anthropic" && !format.startsWith("openai") && format !== "gemini";
}
