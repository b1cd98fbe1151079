import Fastify, { type FastifyReply, type FastifyRequest } from "fastify";
import { z } from "zod";
import { decompress } from "./decompress.ts";
import { anthropic } from "./wire/anthropic.ts";
import { gemini } from "./wire/gemini.ts";
import { openaiChat } from "./wire/openai-chat.ts";
import { openaiResponses } from "./wire/openai-responses.ts";
import type { Call, StreamEvent } from "./wire/wire.ts";

const WIRES = [anthropic, openaiResponses, openaiChat, gemini];
const MAX_BODY_BYTES = 8 * 1024 * 1024;
/** A CLI caught in a retry loop would otherwise fill the memory, then the disk. */
const MAX_REQUESTS = 200;

/** All that is kept of a request. Headers and the query are not: they are where keys travel. */
export type Received = {
  method: string;
  path: string;
  status: number;
  body?: Buffer;
  call?: Call;
  error?: string;
};

export type Mock = { url: string; received: Received[]; close(): Promise<void> };

/** Starts a stand-in for the providers' APIs on a free loopback port. It makes no connection of its own. */
export async function startMock(): Promise<Mock> {
  const received: Received[] = [];
  const app = Fastify({ bodyLimit: MAX_BODY_BYTES, forceCloseConnections: true });
  app.decorateRequest("record");
  app.removeAllContentTypeParsers();
  app.addContentTypeParser("*", { parseAs: "buffer" }, (_request, bytes, done) => done(null, bytes));

  app.addHook("onRequest", async (request) => {
    const record: Received = { method: request.method, path: request.url.replace(/\?.*/, ""), status: 200 };
    request.setDecorator("record", record);
    if (received.length >= MAX_REQUESTS) throw refusal(429, `A run may make ${MAX_REQUESTS} requests`);
    received.push(record);
  });

  app.setErrorHandler((error: Error & { statusCode?: number }, request, reply) => {
    const record = request.getDecorator<Received>("record");
    record.status = error.statusCode ?? 400;
    record.error = error instanceof z.ZodError ? z.prettifyError(error) : error.message;
    return reply.code(record.status).send({ error: { type: "invalid_request_error", message: record.error } });
  });

  app.all("*", answer);
  const url = await app.listen({ host: "127.0.0.1", port: 0 });
  return { url, received, close: () => app.close() };
}

async function answer(request: FastifyRequest, reply: FastifyReply): Promise<object | string> {
  const record = request.getDecorator<Received>("record");
  const wire = WIRES.find(({ path, tokenCount }) => path.test(record.path) || tokenCount?.path.test(record.path));
  if (!wire || !Buffer.isBuffer(request.body)) throw refusal(404, "The mock answers only model calls and token counts");

  record.body = decompress(request.body, request.headers["content-encoding"] ?? "identity", MAX_BODY_BYTES);
  if (wire.tokenCount?.path.test(record.path)) return wire.tokenCount.reply;

  record.call = wire.read(JSON.parse(new TextDecoder().decode(record.body)), record.path);
  if (!record.call.stream) return wire.reply(record.call.model);
  reply.type("text/event-stream");
  return wire.events(record.call.model).map(encodeEvent).join("");
}

function encodeEvent({ name, data }: StreamEvent): string {
  return `${name ? `event: ${name}\n` : ""}data: ${typeof data === "string" ? data : JSON.stringify(data)}\n\n`;
}

function refusal(statusCode: number, message: string): Error {
  return Object.assign(new Error(message), { statusCode });
}
