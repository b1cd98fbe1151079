import { type CacheAsk, grantedRetention } from "../cache/retention.ts";
import type { LayerName, ProviderFormat } from "../contract/codes.ts";
import type { ProviderRequests } from "../contract/provider-requests.ts";
import type { Payload } from "../contract/replies.ts";
import type { Layer } from "../engine/layer.ts";
import { anthropic } from "./anthropic.ts";
import { bedrock } from "./bedrock.ts";
import { gemini } from "./gemini.ts";
import { openAiChat } from "./openai-chat.ts";
import { openAiResponses } from "./openai-responses.ts";
import { joined, type Wire } from "./wire.ts";

const PROVIDERS: { [F in ProviderFormat]: (wire: Wire) => ProviderRequests[F] } = {
  anthropic,
  "openai-chat": openAiChat,
  "openai-responses": openAiResponses,
  gemini,
  bedrock,
};

export interface Delivery extends CacheAsk {
  cacheKey: string;
  /** The caller holds this prefix already. */
  known: boolean;
}

/** The part of a reply that holds the prompt. `textOf` may give a stand-in for a layer that is not empty. */
export function payloadOf(
  delivery: Delivery,
  layers: Record<LayerName, Layer>,
  textOf: (layer: Layer) => string = (layer) => layer.text,
): Payload {
  const [prefix, session, turn] = [textOf(layers.prefix), textOf(layers.session), layers.turn.text];
  const { format, model, cacheKey, known } = delivery;
  if (format === "parts") return { prompt: { prefix: known ? null : prefix, session, turn } };
  const wire = {
    texts: session ? [prefix, session] : [prefix],
    cacheKey,
    retention: grantedRetention(delivery),
    model,
  };
  return format === "text" ? { text: joined(wire), turn } : ({ request: PROVIDERS[format](wire), turn } as Payload);
}
