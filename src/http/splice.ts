/**
 * A reply as JSON, without serialising its long texts again. It is made with a stand-in for each, in whatever format,
 * and the bytes that were encoded once go where the stand-ins fall.
 */
import { randomBytes } from "node:crypto";
import type { Built } from "../build/build.ts";
import type { Layer, Piece } from "../engine/layer.ts";
import { payloadOf } from "../providers/payload.ts";
import type { Chunks } from "./outbox.ts";

const WORTH_SPLICING = 256;

export function createSplicer(): (built: Built) => Chunks {
  // Secret and never sent, so no caller's text can hold it.
  const standIn = `~${randomBytes(12).toString("hex")}`;
  // Each text as the inside of a JSON string, for as long as a memo keeps the text.
  const encoded = new WeakMap<Piece, Uint8Array>();
  const inJson = ({ text }: Piece): string => JSON.stringify(text).slice(1, -1);
  const encode = (piece: Piece): Uint8Array => new TextEncoder().encode(inJson(piece));

  return ({ facts, delivery, prompt }) => {
    const spliced: Layer[] = [];
    const payload = payloadOf(delivery, prompt, (layer) =>
      layer.text.length < WORTH_SPLICING ? layer.text : standIn + (spliced.push(layer) - 1),
    );
    const [start = "", ...rest] = JSON.stringify(payload).split(standIn);
    const chunks: Chunks = [];
    let text = `${JSON.stringify(facts).slice(0, -1)},${start.slice(1)}`;
    for (const after of rest) {
      const layer = spliced[Number(after[0])] as Layer;
      for (const piece of layer.pieces ?? [layer]) {
        if (piece.text.length < WORTH_SPLICING) text += inJson(piece);
        else {
          chunks.push(text, encoded.getOrInsertComputed(piece, encode));
          text = "";
        }
      }
      text += after.slice(1);
    }
    chunks.push(text);
    return chunks;
  };
}
