import type { FastifyInstance, FastifyRequest } from "fastify";
import { SessionReply, SessionsReply } from "../../contract/replies.ts";
import { PinRequest, SessionParams, SessionQuery, SessionsQuery, TenantQuery } from "../../contract/requests.ts";
import type { Service } from "../../service/service.ts";
import type { ZodTypes } from "../validation.ts";

const tags = ["sessions"];

/** One session has two addresses, since a path cannot carry every key. */
const ADDRESSES = [
  { url: "/sessions/:key", suffix: "", schema: { tags, params: SessionParams, querystring: TenantQuery } },
  { url: "/session", suffix: "ByQuery", schema: { tags, querystring: SessionQuery } },
];

/** The address's schema has checked that one of the two has the key. */
function keyOf({ params, query }: Pick<FastifyRequest, "params" | "query">): string {
  return (params as { key?: string }).key ?? (query as { key: string }).key;
}

export function sessionRoutes(app: FastifyInstance, { sessions }: Service): void {
  const routes = app.withTypeProvider<ZodTypes>();

  routes.get(
    "/sessions",
    {
      config: { needs: "read" },
      schema: {
        operationId: "listSessions",
        summary: "List or search pinned sessions",
        tags,
        querystring: SessionsQuery,
        response: { 200: SessionsReply },
      },
    },
    ({ query, caller }) => sessions.list(query, caller),
  );

  for (const { url, suffix, schema } of ADDRESSES) {
    routes.get(
      url,
      {
        config: { needs: "read" },
        schema: {
          operationId: `getSession${suffix}`,
          summary: "Read a session's pin, and why its prompt changed",
          ...schema,
          response: { 200: SessionReply },
        },
      },
      (request) => sessions.get(keyOf(request), request.query, request.caller),
    );

    routes.put(
      url,
      {
        config: { needs: "pin" },
        schema: {
          operationId: `pinSession${suffix}`,
          summary: "Set a pin that no call replaces",
          ...schema,
          body: PinRequest,
          response: { 200: SessionReply },
        },
      },
      (request) => sessions.pin(keyOf(request), request.body.mode, request.query, request.caller),
    );

    const released = { type: "null", description: "The session has no pin, whether or not it had one." };
    routes.delete(
      url,
      {
        config: { needs: "pin" },
        schema: {
          operationId: `releaseSession${suffix}`,
          summary: "Release a pin",
          ...schema,
          response: { 204: released },
        },
      },
      async (request, reply) => {
        await sessions.release(keyOf(request), request.query, request.caller);
        return reply.code(204).send();
      },
    );
  }
}
