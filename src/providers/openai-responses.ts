import { takesCacheKey } from "../cache/facts.ts";
import type { ProviderRequests } from "../contract/provider-requests.ts";
import { sends, type Wire } from "./wire.ts";

/** A developer message, because `instructions` cannot carry a breakpoint. */
export function openAiResponses(wire: Wire): ProviderRequests["openai-responses"] {
  const content = wire.texts.map((text) => ({ type: "input_text" as const, text, ...breakpoint(wire) }));
  return { input: [{ role: "developer", content }], ...cacheFields(wire) };
}

/** The lifetime is on the breakpoint, not the request: there it also type-checks against SDKs older than it. */
export function breakpoint(wire: Wire): { prompt_cache_breakpoint: { mode: "explicit"; ttl?: "12h" } } | undefined {
  if (wire.model.facts.vendor !== "openai" || !sends(wire, "breakpoint")) return undefined;
  return {
    prompt_cache_breakpoint: wire.retention === "long" ? { mode: "explicit", ttl: "12h" } : { mode: "explicit" },
  };
}

/** Different keys share no cache, so the key is the prefix's and never the session's. */
export function cacheFields(wire: Wire): Omit<ProviderRequests["openai-responses"], "input"> | undefined {
  const isOpenAi = wire.model.facts.vendor === "openai";
  // Otherwise OpenAI adds a breakpoint of its own, and bills the write.
  if (wire.retention === "off") return isOpenAi ? { prompt_cache_options: { mode: "explicit" } } : undefined;
  const keepsForADay = isOpenAi && wire.retention === "long" && !sends(wire, "breakpoint");
  return {
    ...(takesCacheKey(wire.model) && { prompt_cache_key: wire.cacheKey }),
    ...(keepsForADay && { prompt_cache_retention: "24h" }),
  };
}
