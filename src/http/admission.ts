import type { FastifyInstance, FastifyReply, FastifyRequest } from "fastify";
import type { Logger } from "pino";
import type { Access } from "../access/live.ts";
import { PromptgateError } from "../contract/error.ts";
import { LIMITS } from "../contract/limits.ts";
import { createGuard } from "./access.ts";
import type { Metrics } from "./metrics.ts";

export interface Admission {
  access: Access;
  logger: Logger | undefined;
  metrics: Metrics;
  isDraining(): boolean;
}

const MOST_REQUESTS = 2048;
/** Large bodies have a share of their own, so that a crowd of them never shuts out ordinary calls. */
const LARGE_BODY = 64 * 1024;
const MOST_LARGE_BYTES = 16 * LIMITS.bodyBytes;
const PROBES = ["/healthz", "/readyz"];

/** Lets a request in or refuses it, and times it. It returns a count of those whose reply has not yet left. */
export function admitRequests(app: FastifyInstance, { access, logger, metrics, isDraining }: Admission): () => number {
  const guard = createGuard(access);
  const debug = logger?.isLevelEnabled("debug");
  let requests = 0;
  let largeBytes = 0;

  app.decorateRequest("caller");
  app.addHook("onRequest", (request, reply, done) => {
    const start = performance.now();
    const route = request.routeOptions.url ?? "none";
    const size = largeBodySize(request);
    const full = requests >= MOST_REQUESTS || largeBytes + size > MOST_LARGE_BYTES;
    const refusal =
      guard(request) ??
      strayQuery(request) ??
      (full && !PROBES.includes(route)
        ? new PromptgateError("overloaded", "Too many requests are under way.")
        : undefined);
    const held = refusal ? 0 : size;
    requests++;
    largeBytes += held;

    onceOver(request, reply, () => {
      requests--;
      largeBytes -= held;
      const ms = performance.now() - start;
      metrics.observe(route, reply.statusCode, ms / 1000);
      if (debug)
        logger?.debug(
          { method: request.method, route, status: reply.statusCode, ms, caller: request.caller?.name },
          "request",
        );
    });
    if (isDraining()) reply.raw.setHeader("connection", "close");
    done(refusal);
  });
  return () => requests;
}

/** A pipelined reply has no socket until its turn comes, and hears nothing if the connection ends before that. */
function onceOver({ raw: { socket } }: FastifyRequest, { raw: response }: FastifyReply, listener: () => void): void {
  if (response.socket) return void response.on("close", listener);
  socket.setMaxListeners(0).on("close", listener);
  response.once("socket", () => {
    socket.off("close", listener);
    response.on("close", listener);
  });
}

/** `POST /build?mode=minimal` must not give `full` in silence. */
function strayQuery(request: FastifyRequest): PromptgateError | undefined {
  const { method, url } = request;
  if (method === "GET" || method === "HEAD" || !url.includes("?") || url.endsWith("?")) return undefined;
  if (request.routeOptions.schema?.querystring) return undefined;
  return new PromptgateError("invalid-request", `A ${method} takes no query. Send its fields in the JSON body.`);
}

function largeBodySize({ headers }: FastifyRequest): number {
  const size = Number(headers["content-length"] ?? (headers["transfer-encoding"] ? LARGE_BODY : 0));
  return size >= LARGE_BODY ? Math.min(size, LIMITS.bodyBytes) : 0;
}
