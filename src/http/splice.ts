/**
 * Sends a reply without serialising its long texts again. The reply is made with a stand-in for each, in whatever
 * format, and the bytes that were encoded once are copied in where the stand-ins fall.
 */
import { randomBytes } from "node:crypto";
import type { FastifyReply } from "fastify";
import type { Built } from "../service/compose.ts";
import { type Layer, type Piece, payloadFor } from "../service/reply.ts";
import { openFacts } from "./facts.ts";
import { type Chunks, sendSoon } from "./outbox.ts";

/** Secret and never sent, so no caller's text can hold it. */
const STAND_IN = `~${randomBytes(12).toString("hex")}`;
const WORTH_SPLICING = 256;

/** A text as the inside of a JSON string. It lives as long as the memo keeps the text. */
const encoded = new WeakMap<Piece, Uint8Array>();
const encoder = new TextEncoder();

function inJson(piece: Piece): string | Uint8Array {
  if (piece.text.length < WORTH_SPLICING) return JSON.stringify(piece.text).slice(1, -1);
  let bytes = encoded.get(piece);
  if (!bytes) {
    bytes = encoder.encode(JSON.stringify(piece.text)).subarray(1, -1);
    encoded.set(piece, bytes);
  }
  return bytes;
}

export function sendBuilt(reply: FastifyReply, built: Built): void {
  const spliced: Layer[] = [];
  const payload = payloadFor(built, (layer) => {
    const { text } = layer;
    return text.length < WORTH_SPLICING ? text : STAND_IN + (spliced.push(layer) - 1);
  });
  const json = JSON.stringify(payload);
  const chunks: Chunks = [openFacts(built), ","];
  let from = 1;
  for (let found = json.indexOf(STAND_IN); found !== -1; found = json.indexOf(STAND_IN, from)) {
    const layer = spliced[Number(json[found + STAND_IN.length])] as Layer;
    chunks.push(json.slice(from, found));
    for (const piece of layer.pieces ?? [layer]) chunks.push(inJson(piece));
    from = found + STAND_IN.length + 1;
  }
  chunks.push(json.slice(from));
  sendSoon(reply, chunks);
}
