import type { FastifyInstance, FastifyReply } from "fastify";
import { parseRequest } from "../../contract/parse.ts";
import { BuildReply, PreviewReply, ResolveReply } from "../../contract/replies.ts";
import { BuildRequest, PreviewQuery } from "../../contract/requests.ts";
import type { Service } from "../../service/service.ts";
import { sendSoon } from "../outbox.ts";
import { sendBuilt } from "../splice.ts";

export function promptRoutes(app: FastifyInstance, service: Service): void {
  const tags = ["prompts"];
  const body = BuildRequest;

  app.post<{ Body: BuildRequest }>(
    "/resolve-mode",
    {
      schema: {
        operationId: "resolveMode",
        summary: "Decide a run's mode, and pin it",
        tags,
        body,
        response: { 200: ResolveReply },
      },
    },
    (request, reply) =>
      answer(reply, service.resolve(request.body), (_, facts) => sendSoon(reply, [JSON.stringify(facts)])),
  );

  app.post<{ Body: BuildRequest }>(
    "/build",
    {
      schema: {
        operationId: "build",
        summary: "Build a run's system prompt",
        tags,
        body,
        response: { 200: BuildReply },
      },
    },
    (request, reply) => answer(reply, service.build(request.body), sendBuilt),
  );

  const summary = "See what a build would give and why, with no pin and no stats";
  app.post<{ Body: BuildRequest }>(
    "/preview",
    { schema: { operationId: "preview", summary, tags, body, response: { 200: PreviewReply } } },
    (request, reply) => answer(reply, service.preview(request.body), sendBuilt),
  );

  app.get<{ Querystring: PreviewQuery }>(
    "/preview",
    {
      schema: {
        operationId: "previewByQuery",
        summary,
        tags,
        querystring: PreviewQuery,
        response: { 200: PreviewReply },
      },
    },
    ({ query }, reply) => {
      const tools = query.tools?.split(",").flatMap((name) => name.trim() || []);
      answer(reply, service.preview(parseRequest({ ...query, tools })), sendBuilt);
    },
  );
}

/** It returns no promise, since Fastify would then watch the reply's stream until it ends. */
function answer<T>(reply: FastifyReply, working: Promise<T>, send: (reply: FastifyReply, result: T) => void): void {
  working.then((result) => send(reply, result)).catch((error) => reply.send(error));
}
