import type { Payload } from "../contract/replies.ts";
import type { Layer, Piece } from "../engine/layer.ts";
import { payloadOf } from "../providers/payload.ts";
import type { Built } from "./compose.ts";

export type { Layer, Piece };

/** The part of a reply that holds the prompt. `textOf` may give a stand-in for a layer that is not empty. */
export function payloadFor(
  { delivery, layers }: Built,
  textOf: (layer: Layer) => string = (layer) => layer.text,
): Payload {
  return payloadOf(delivery, textOf(layers.prefix), textOf(layers.session), layers.turn.text);
}
