import { takesCacheControlInChat } from "../cache/facts.ts";
import type { ProviderRequests } from "../contract/provider-requests.ts";
import { cacheControl } from "./anthropic.ts";
import { breakpoint, cacheFields } from "./openai-responses.ts";
import { joined, type Wire } from "./wire.ts";

type Request = ProviderRequests["openai-chat"];

export function openAiChat(wire: Wire): Request {
  return { messages: [{ role: "system", content: systemContent(wire) }], ...cacheFields(wire) };
}

/**
 * Many vendors serve this format, and a plain string is the one thing that they all take. A model that may get a marker
 * gets parts at every retention, so that a change of retention moves markers and no text.
 */
function systemContent(wire: Wire): Request["messages"][number]["content"] {
  if (wire.model.facts.vendor === "openai")
    return wire.texts.map((text) => ({ type: "text", text, ...breakpoint(wire) }));
  if (!takesCacheControlInChat(wire.model)) return joined(wire);
  const marker = cacheControl(wire);
  return wire.texts.map((text) => ({ type: "text", text, ...(marker && { cache_control: { ...marker } }) }));
}
