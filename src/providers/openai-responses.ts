import { takes, takesCacheKey } from "../cache/facts.ts";
import type { ProviderRequests } from "../contract/provider-requests.ts";
import { breakpoint } from "./markers.ts";
import { lifetimeOf, type Wire } from "./wire.ts";

/** A developer message, because `instructions` cannot carry a breakpoint. */
export function openAiResponses(wire: Wire): ProviderRequests["openai-responses"] {
  const content = wire.texts.map((text, at) => ({
    type: "input_text" as const,
    text,
    ...breakpoint(wire.model, lifetimeOf(wire, at)),
  }));
  return { input: content.length > 0 ? [{ role: "developer", content }] : [], ...cacheFields(wire) };
}

/** Different keys share no cache, so the key is the prefix's and never the session's. */
export function cacheFields({ model, lifetimes, cacheKey }: Wire): Omit<ProviderRequests["openai-responses"], "input"> {
  const fields: ReturnType<typeof cacheFields> = {};
  if (lifetimes.prefix !== "off" && takesCacheKey(model)) fields.prompt_cache_key = cacheKey;
  if (model.facts.vendor !== "openai") return fields;
  // Otherwise OpenAI adds a breakpoint of its own, and bills the write.
  if (lifetimes.history === "off") fields.prompt_cache_options = { mode: "explicit" };
  if (lifetimes.prefix === "long" && !takes(model, "breakpoint")) fields.prompt_cache_retention = "24h";
  return fields;
}
