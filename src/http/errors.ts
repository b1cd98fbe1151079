/** Every refusal has one shape, whether it comes from us, from Fastify's router or from Node's parser. */
import { STATUS_CODES } from "node:http";
import type { Socket } from "node:net";
import type { FastifyError, FastifyReply, FastifyRequest } from "fastify";
import type { Logger } from "pino";
import { PromptgateError } from "../contract/error.ts";
import { LIMITS } from "../contract/limits.ts";
import type { ErrorReply } from "../contract/replies.ts";

function bodyOf({ code, message, issues }: PromptgateError): ErrorReply {
  return { code, message, issues };
}

/** Fastify's own messages may quote the request, so they are not passed on. */
function translate(error: FastifyError | PromptgateError): PromptgateError {
  if (error instanceof PromptgateError) return error;
  const status = error.statusCode ?? 500;
  if (status === 413)
    return new PromptgateError("body-too-large", `The body is larger than ${LIMITS.bodyBytes} bytes.`);
  if (status === 415) return new PromptgateError("unsupported-media-type", "Send the body as application/json.");
  if (status === 404) return notFound();
  if (status < 500)
    return new PromptgateError("invalid-request", `The request is malformed (${error.code ?? status}).`);
  return new PromptgateError("internal", "promptgate failed. Its log has the cause.");
}

export function notFound(): PromptgateError {
  return new PromptgateError("not-found", "There is no such route. /docs lists them.");
}

type SendError = (error: FastifyError | PromptgateError, request: FastifyRequest, reply: FastifyReply) => void;

export function errorSender(logger: Logger | undefined): SendError {
  return (error, request, reply) => {
    const refusal = translate(error);
    if (refusal.code === "internal") logger?.error({ err: error, route: request.routeOptions.url }, "request failed");
    if (refusal.status === 503) reply.header("retry-after", "1");
    if (refusal.status === 401) reply.header("www-authenticate", "Bearer");
    reply.code(refusal.status).send(bodyOf(refusal));
  };
}

export function refuseConnection(error: NodeJS.ErrnoException, socket: Socket): void {
  if (socket.writable && error.code !== "ECONNRESET") {
    const refusal =
      error.code === "ERR_HTTP_REQUEST_TIMEOUT"
        ? new PromptgateError("request-timeout", "The request took too long to arrive.")
        : error.code === "HPE_HEADER_OVERFLOW"
          ? new PromptgateError("limit-exceeded", "The address and headers are too long.")
          : new PromptgateError("invalid-request", "The request is not valid HTTP.");
    const body = JSON.stringify(bodyOf(refusal));
    const head = `HTTP/1.1 ${refusal.status} ${STATUS_CODES[refusal.status]}\r\nconnection: close\r\ncontent-type: application/json`;
    socket.write(`${head}\r\ncontent-length: ${body.length}\r\n\r\n${body}`);
  }
  socket.destroy();
}
