import type { FastifyInstance } from "fastify";
import { SessionReply, SessionsReply } from "../../contract/replies.ts";
import { PinRequest, SessionParams, SessionsQuery } from "../../contract/requests.ts";
import type { Service } from "../../service/service.ts";
import type { ZodTypes } from "../validation.ts";

export function sessionRoutes(app: FastifyInstance, { sessions }: Service): void {
  const routes = app.withTypeProvider<ZodTypes>();
  const tags = ["sessions"];
  const params = SessionParams;

  routes.get(
    "/sessions",
    {
      schema: {
        operationId: "listSessions",
        summary: "List pinned sessions",
        tags,
        querystring: SessionsQuery,
        response: { 200: SessionsReply },
      },
    },
    (request) => sessions.list(request.query),
  );

  routes.get(
    "/sessions/:key",
    {
      schema: {
        operationId: "getSession",
        summary: "Read a session's pin, and why its prompt changed",
        tags,
        params,
        response: { 200: SessionReply },
      },
    },
    (request) => sessions.get(request.params.key),
  );

  routes.put(
    "/sessions/:key",
    {
      schema: {
        operationId: "pinSession",
        summary: "Set a pin that no call replaces",
        tags,
        params,
        body: PinRequest,
        response: { 200: SessionReply },
      },
    },
    (request) => sessions.pin(request.params.key, request.body.mode),
  );

  const released = { type: "null", description: "The session has no pin, whether or not it had one." };
  routes.delete(
    "/sessions/:key",
    { schema: { operationId: "releaseSession", summary: "Release a pin", tags, params, response: { 204: released } } },
    async (request, reply) => {
      await sessions.release(request.params.key);
      return reply.code(204).send();
    },
  );
}
