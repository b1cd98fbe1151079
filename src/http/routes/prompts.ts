import type { FastifyInstance } from "fastify";
import { parseRequest } from "../../contract/parse.ts";
import { BuildReply, PreviewReply, ResolveReply } from "../../contract/replies.ts";
import { BuildRequest, PreviewQuery } from "../../contract/requests.ts";
import type { Service } from "../../service/service.ts";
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
    (request) => service.resolve(request.body),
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
    async (request, reply) => sendBuilt(reply, await service.build(request.body)),
  );

  const summary = "See what a build would give and why, with no pin and no stats";
  app.post<{ Body: BuildRequest }>(
    "/preview",
    { schema: { operationId: "preview", summary, tags, body, response: { 200: PreviewReply } } },
    async (request, reply) => sendBuilt(reply, await service.preview(request.body)),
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
    async ({ query }, reply) => {
      const tools = query.tools?.split(",").flatMap((name) => name.trim() || []);
      return sendBuilt(reply, await service.preview(parseRequest({ ...query, tools })));
    },
  );
}
