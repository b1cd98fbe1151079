import type { ProviderRequests } from "../contract/provider-requests.ts";
import { takes, type Wire } from "./wire.ts";

/** A developer message, because `instructions` cannot carry a breakpoint. */
export function openAiResponses(wire: Wire): ProviderRequests["openai-responses"] {
  const content = wire.texts.map((text) => ({ type: "input_text" as const, text, ...breakpoint(wire) }));
  return { input: [{ role: "developer", content }], ...cacheFields(wire) };
}

export function breakpoint(wire: Wire): { prompt_cache_breakpoint: { mode: "explicit" } } | undefined {
  return takes(wire, "breakpoint") ? { prompt_cache_breakpoint: { mode: "explicit" } } : undefined;
}

/** Different keys share no cache, so the key is the prefix's and never the session's. */
export function cacheFields(wire: Wire): { prompt_cache_key: string; prompt_cache_retention?: "24h" } | undefined {
  if (wire.model.facts.vendor !== "openai" || wire.retention === "off") return undefined;
  const long = wire.retention === "long" && takes(wire, "retention-24h");
  return long
    ? { prompt_cache_key: wire.cacheKey, prompt_cache_retention: "24h" }
    : { prompt_cache_key: wire.cacheKey };
}
