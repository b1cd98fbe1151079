/**
 * Replies wait for the end of the event loop's turn, and leave together. A write between every two builds cost a busy
 * server a fifth of its rate; an idle one ends its turn at once.
 */
import type { FastifyReply } from "fastify";

/** JSON text, in pieces of which some are encoded already. */
export type Pieces = (string | Uint8Array)[];

const NO_FRAME = Buffer.alloc(0);

let waiting: { reply: FastifyReply; pieces: Pieces }[] = [];
/** One buffer serves reply after reply: a new one for each cost more to allocate and collect than the build did. */
let frame = NO_FRAME;

export function sendSoon(reply: FastifyReply, pieces: Pieces): void {
  if (waiting.push({ reply, pieces }) === 1) setImmediate(sendAll);
}

function sendAll(): void {
  const due = waiting;
  waiting = [];
  for (const { reply, pieces } of due) send(reply, pieces);
}

function send(reply: FastifyReply, pieces: Pieces): void {
  let most = 0;
  for (const piece of pieces) most += typeof piece === "string" ? 3 * piece.length : piece.length;
  if (most > frame.length) frame = Buffer.allocUnsafeSlow(most);

  let length = 0;
  for (const piece of pieces) {
    if (typeof piece === "string") length += frame.write(piece, length);
    else {
      frame.set(piece, length);
      length += piece.length;
    }
  }
  reply.type("application/json; charset=utf-8").send(frame.subarray(0, length));
  // A socket that could not take the whole reply still reads from the frame, and so keeps it.
  if (!reply.raw.writableFinished) frame = NO_FRAME;
}
