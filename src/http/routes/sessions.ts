import type { FastifyInstance } from "fastify";
import { SessionReply, SessionsReply } from "../../contract/replies.ts";
import { PinRequest, SessionParams, SessionsQuery, TenantQuery } from "../../contract/requests.ts";
import type { Service } from "../../service/service.ts";
import type { ZodTypes } from "../validation.ts";

export function sessionRoutes(app: FastifyInstance, { sessions }: Service): void {
  const routes = app.withTypeProvider<ZodTypes>();
  const tags = ["sessions"];
  const oneSession = { tags, params: SessionParams, querystring: TenantQuery };

  routes.get(
    "/sessions",
    {
      config: { needs: "read" },
      schema: {
        operationId: "listSessions",
        summary: "List pinned sessions",
        tags,
        querystring: SessionsQuery,
        response: { 200: SessionsReply },
      },
    },
    ({ query, caller }) => sessions.list(query, caller),
  );

  routes.get(
    "/sessions/:key",
    {
      config: { needs: "read" },
      schema: {
        operationId: "getSession",
        summary: "Read a session's pin, and why its prompt changed",
        ...oneSession,
        response: { 200: SessionReply },
      },
    },
    ({ params, query, caller }) => sessions.get(params.key, query, caller),
  );

  routes.put(
    "/sessions/:key",
    {
      config: { needs: "pin" },
      schema: {
        operationId: "pinSession",
        summary: "Set a pin that no call replaces",
        ...oneSession,
        body: PinRequest,
        response: { 200: SessionReply },
      },
    },
    ({ params, body, query, caller }) => sessions.pin(params.key, body.mode, query, caller),
  );

  const released = { type: "null", description: "The session has no pin, whether or not it had one." };
  routes.delete(
    "/sessions/:key",
    {
      config: { needs: "pin" },
      schema: { operationId: "releaseSession", summary: "Release a pin", ...oneSession, response: { 204: released } },
    },
    async ({ params, query, caller }, reply) => {
      await sessions.release(params.key, query, caller);
      return reply.code(204).send();
    },
  );
}
