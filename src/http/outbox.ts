/** Replies leave together, at the end of the event loop's turn. */
import type { FastifyReply } from "fastify";
import { createBatch } from "./batch.ts";

/** JSON text, in chunks of which some are encoded already. */
export type Chunks = (string | Uint8Array)[];

export function createOutbox(): (reply: FastifyReply, chunks: Chunks) => void {
  const batch = createBatch();
  return (reply, chunks) => batch(() => send(reply, chunks));
}

/**
 * Fastify would want one buffer, which is a copy of the whole prompt. Node takes the chunks as they are, and sends them
 * in one write. No chunk is ever changed, so a slow reader may hold one for as long as it needs.
 */
function send(reply: FastifyReply, chunks: Chunks): void {
  let length = 0;
  for (const chunk of chunks) length += Buffer.byteLength(chunk);
  const { raw } = reply.hijack();
  raw.writeHead(200, { "content-type": "application/json; charset=utf-8", "content-length": length });
  for (const chunk of chunks) raw.write(chunk);
  raw.end();
}
