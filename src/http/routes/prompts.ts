import type { FastifyInstance, FastifyReply } from "fastify";
import { parseRequest } from "../../contract/parse.ts";
import { BuildReply, PreviewReply, ResolveReply } from "../../contract/replies.ts";
import { BuildRequest, PreviewQuery, UsageRequest } from "../../contract/requests.ts";
import type { Service } from "../../service/service.ts";
import { type Chunks, createOutbox } from "../outbox.ts";
import { createSplicer } from "../splice.ts";
import type { ZodTypes } from "../validation.ts";

export function promptRoutes(app: FastifyInstance, service: Service): void {
  const routes = app.withTypeProvider<ZodTypes>();
  const tags = ["prompts"];
  const config = { needs: "build" } as const;
  const body = BuildRequest;
  const sendSoon = createOutbox();
  const splice = createSplicer();

  /** It returns no promise, since Fastify would then watch the reply's stream until it ends. */
  function answer<T>(reply: FastifyReply, working: Promise<T>, encode: (result: T) => Chunks): void {
    working.then((result) => sendSoon(reply, encode(result))).catch((error) => reply.send(error));
  }

  routes.post(
    "/resolve-mode",
    {
      config,
      schema: {
        operationId: "resolveMode",
        summary: "Decide a run's mode, and pin it",
        tags,
        body,
        response: { 200: ResolveReply },
      },
    },
    (request, reply) =>
      answer(reply, service.resolve(request.body, request.caller), (facts) => [JSON.stringify(facts)]),
  );

  routes.post(
    "/build",
    {
      config,
      schema: {
        operationId: "build",
        summary: "Build a run's system prompt",
        tags,
        body,
        response: { 200: BuildReply },
      },
    },
    (request, reply) => answer(reply, service.build(request.body, request.caller), splice),
  );

  routes.post(
    "/usage",
    {
      config,
      schema: {
        operationId: "reportUsage",
        summary: "Report what providers billed, for the bill and for the choice of cache lifetimes",
        tags,
        body: UsageRequest,
        response: { 204: { description: "Counted", type: "null" } },
      },
    },
    async (request, reply) => {
      await service.reportUsage(request.body, request.caller);
      return reply.code(204).send();
    },
  );

  const summary = "See what a build would give and why, with no pin and no stats";
  routes.post(
    "/preview",
    { config, schema: { operationId: "preview", summary, tags, body, response: { 200: PreviewReply } } },
    (request, reply) => answer(reply, service.preview(request.body, request.caller), splice),
  );

  routes.get(
    "/preview",
    {
      config,
      schema: {
        operationId: "previewByQuery",
        summary,
        tags,
        querystring: PreviewQuery,
        response: { 200: PreviewReply },
      },
    },
    ({ query, caller }, reply) => {
      const tools = query.tools?.split(",").flatMap((name) => name.trim() || []);
      answer(reply, service.preview(parseRequest({ ...query, tools }), caller), splice);
    },
  );
}
