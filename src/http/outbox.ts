/**
 * Replies wait for the end of the event loop's turn, and leave together. A write between every two builds cost a busy
 * server a fifth of its rate; an idle one ends its turn at once.
 */
import type { FastifyReply } from "fastify";

/** JSON text, in chunks of which some are encoded already. */
export type Chunks = (string | Uint8Array)[];

const NO_FRAME = Buffer.alloc(0);

let waiting: { reply: FastifyReply; chunks: Chunks }[] = [];
/** One buffer serves reply after reply: a new one for each cost more to allocate and collect than the build did. */
let frame = NO_FRAME;

export function sendSoon(reply: FastifyReply, chunks: Chunks): void {
  if (waiting.push({ reply, chunks }) === 1) setImmediate(sendAll);
}

function sendAll(): void {
  const due = waiting;
  waiting = [];
  for (const { reply, chunks } of due) send(reply, chunks);
}

function send(reply: FastifyReply, chunks: Chunks): void {
  let most = 0;
  for (const chunk of chunks) most += typeof chunk === "string" ? 3 * chunk.length : chunk.length;
  if (most > frame.length) frame = Buffer.allocUnsafeSlow(most);

  let length = 0;
  for (const chunk of chunks) {
    if (typeof chunk === "string") length += frame.write(chunk, length);
    else {
      frame.set(chunk, length);
      length += chunk.length;
    }
  }
  reply.type("application/json; charset=utf-8").send(frame.subarray(0, length));
  // A socket that could not take the whole reply still reads from the frame, and so keeps it.
  if (!reply.raw.writableFinished) frame = NO_FRAME;
}
