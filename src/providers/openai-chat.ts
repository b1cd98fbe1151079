import { takesCacheControlInChat } from "../cache/facts.ts";
import type { ProviderRequests } from "../contract/provider-requests.ts";
import { markerIn } from "./markers.ts";
import { cacheFields } from "./openai-responses.ts";
import { joined, lifetimeOf, type Wire } from "./wire.ts";

type Request = ProviderRequests["openai-chat"];

export function openAiChat(wire: Wire): Request {
  const messages: Request["messages"] = wire.texts.length > 0 ? [{ role: "system", content: systemContent(wire) }] : [];
  return { messages, ...cacheFields(wire) };
}

/**
 * Many vendors serve this format, and a plain string is the one thing that they all take. A model that may get a marker
 * gets parts at every retention, so that a change of retention moves markers and no text.
 */
function systemContent(wire: Wire): Request["messages"][number]["content"] {
  const { model, texts } = wire;
  if (model.facts.vendor !== "openai" && !takesCacheControlInChat(model)) return joined(wire);
  return texts.map((text, at) => ({ type: "text", text, ...markerIn("openai-chat", model, lifetimeOf(wire, at)) }));
}
