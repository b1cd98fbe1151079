import { type CachingModel, roleInHistory } from "../cache/facts.ts";
import type { Format, LayerName, Lifetimes, ProviderFormat } from "../contract/codes.ts";
import type { Placement, ProviderRequests } from "../contract/provider-requests.ts";
import type { Payload } from "../contract/replies.ts";
import type { Layer } from "../engine/layer.ts";
import { anthropic } from "./anthropic.ts";
import { bedrock } from "./bedrock.ts";
import { gemini } from "./gemini.ts";
import { markerIn, marksTools } from "./markers.ts";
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

export interface Delivery {
  format: Format;
  model: CachingModel;
  lifetimes: Lifetimes;
  cacheKey: string;
  commonTools: number;
  /** The caller holds the prefix already or, in a provider's format, all of the system text. */
  known: boolean;
  update: string;
}

/** The part of a reply that holds the prompt. `textOf` may give a stand-in for a layer that is not empty. */
export function payloadOf(
  delivery: Delivery,
  layers: Record<LayerName, Layer>,
  textOf: (layer: Layer) => string = (layer) => layer.text,
): Payload {
  const { format, model, lifetimes, cacheKey, known, update } = delivery;
  const turn = layers.turn.text;
  if (format === "parts")
    return { prompt: { prefix: known ? null : textOf(layers.prefix), session: textOf(layers.session), turn } };
  const texts = known ? [] : [layers.prefix, layers.session].filter(({ text }) => text).map((layer) => textOf(layer));
  if (format === "text") return { text: joined({ texts }), turn };
  const request = PROVIDERS[format]({ texts, cacheKey, lifetimes, model });
  return { request, turn, update, placement: placementOf(format, delivery) } as Payload;
}

function placementOf(format: ProviderFormat, { model, lifetimes, commonTools }: Delivery): Placement {
  const { facts, id } = model;
  return {
    markers: {
      tools: (marksTools(format, model) && markerIn(format, model, lifetimes.tools)) || null,
      prefix: markerIn(format, model, lifetimes.prefix) ?? null,
      history: markerIn(format, model, lifetimes.history) ?? null,
    },
    commonTools,
    updateRole: roleInHistory(format, model) ?? "user",
    userAfterTool: facts.userAfterTool,
    bindsThinking: facts.vendor === "anthropic" ? !facts.manualThinking : id === undefined && format === "anthropic",
  };
}
