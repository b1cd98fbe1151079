import type { ProviderRequests } from "../contract/provider-requests.ts";
import { cacheControl } from "./anthropic.ts";
import { breakpoint, cacheFields } from "./openai-responses.ts";
import { joined, type Wire } from "./wire.ts";

/** Many vendors serve this format, and a plain string is the one thing that they all take. */
export function openAiChat(wire: Wire): ProviderRequests["openai-chat"] {
  if (wire.model.facts.vendor === "openai") {
    const content = wire.texts.map((text) => ({ type: "text" as const, text, ...breakpoint(wire) }));
    return { messages: [{ role: "system", content }], ...cacheFields(wire) };
  }
  const marker = wire.model.facts.vendor === "anthropic" ? cacheControl(wire) : undefined;
  const content = marker
    ? wire.texts.map((text) => ({ type: "text" as const, text, cache_control: { ...marker } }))
    : joined(wire);
  return { messages: [{ role: "system", content }] };
}
