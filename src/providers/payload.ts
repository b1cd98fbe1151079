import type { Format, ProviderFormat, Retention } from "../contract/codes.ts";
import type { ProviderRequests } from "../contract/provider-requests.ts";
import type { Payload, Warning } from "../contract/replies.ts";
import type { Model } from "../engine/models.ts";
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

export interface Delivery {
  format: Format;
  retention: Retention;
  model: Model;
  cacheKey: string;
  /** The caller holds this prefix already. */
  known: boolean;
}

export function payloadOf(delivery: Delivery, prefix: string, session: string, turn: string): Payload {
  const { format, retention, model, cacheKey, known } = delivery;
  if (format === "parts") return { prompt: { prefix: known ? null : prefix, session, turn } };
  const wire = { texts: session ? [prefix, session] : [prefix], cacheKey, retention, model };
  return format === "text" ? { text: joined(wire), turn } : ({ request: PROVIDERS[format](wire), turn } as Payload);
}

/** These two providers cache nothing unmarked, which the caller would otherwise learn from the bill. */
export function markerWarning({ format, retention, model }: Delivery): Warning | undefined {
  const marker = format === "anthropic" ? "cache-control" : format === "bedrock" ? "cache-point" : undefined;
  if (!marker || retention === "off" || model.facts.markers.includes(marker)) return undefined;
  const cause =
    model.id === undefined ? "The request names no model" : `models.yaml does not say that this model takes ${marker}`;
  return { code: "no-cache-markers", message: `${cause}, so no cache marker is sent.` };
}
