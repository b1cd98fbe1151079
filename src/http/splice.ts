/**
 * Sends a reply without serialising its long texts again. The reply is made with a stand-in for each, in whatever
 * format, and the bytes that were encoded once are copied in where the stand-ins fall.
 */
import { randomBytes } from "node:crypto";
import type { FastifyReply } from "fastify";
import type { Built } from "../service/compose.ts";
import { type Layer, payloadFor } from "../service/reply.ts";
import { openFacts } from "./facts.ts";
import { type Pieces, sendSoon } from "./outbox.ts";

/** Secret and never sent, so no caller's text can hold it. */
const STAND_IN = `~${randomBytes(12).toString("hex")}`;
const WORTH_SPLICING = 256;

/** A layer's text as the inside of a JSON string. It lives as long as the memo keeps the layer. */
const encoded = new WeakMap<Layer, Uint8Array>();
const encoder = new TextEncoder();

function bytesOf(layer: Layer): Uint8Array {
  let bytes = encoded.get(layer);
  if (!bytes) {
    bytes = encoder.encode(JSON.stringify(layer.text)).subarray(1, -1);
    encoded.set(layer, bytes);
  }
  return bytes;
}

export function sendBuilt(reply: FastifyReply, built: Built): void {
  const spliced: Layer[] = [];
  const payload = payloadFor(built, (layer) =>
    layer.text.length < WORTH_SPLICING ? layer.text : STAND_IN + (spliced.push(layer) - 1),
  );
  const json = JSON.stringify(payload);
  const pieces: Pieces = [openFacts(built), ","];
  let from = 1;
  for (let found = json.indexOf(STAND_IN); found !== -1; found = json.indexOf(STAND_IN, from)) {
    pieces.push(json.slice(from, found), bytesOf(spliced[Number(json[found + STAND_IN.length])] as Layer));
    from = found + STAND_IN.length + 1;
  }
  pieces.push(json.slice(from));
  sendSoon(reply, pieces);
}
