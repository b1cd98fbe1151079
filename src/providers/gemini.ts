import type { ProviderRequests } from "../contract/provider-requests.ts";
import type { Wire } from "./wire.ts";

/** Gemini's caching is implicit: there is no marker to send. */
export function gemini({ texts }: Wire): ProviderRequests["gemini"] {
  return { systemInstruction: { parts: texts.map((text) => ({ text })) } };
}
