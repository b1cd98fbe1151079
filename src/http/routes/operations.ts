import type { FastifyInstance } from "fastify";
import { PromptgateError } from "../../contract/error.ts";
import { CatalogReply, ProbeReply } from "../../contract/replies.ts";
import { StatsQuery } from "../../contract/requests.ts";
import { StatsReply } from "../../contract/stats.ts";
import type { Service } from "../../service/service.ts";
import type { Admission } from "../admission.ts";
import type { ZodTypes } from "../validation.ts";

export function operationRoutes(
  app: FastifyInstance,
  service: Service,
  { access, metrics, isDraining }: Admission,
): void {
  const routes = app.withTypeProvider<ZodTypes>();
  const tags = ["operations"];

  routes.get(
    "/stats",
    {
      config: { needs: "read" },
      schema: {
        operationId: "stats",
        summary: "Tokens by mode, and whether each prefix repays its cache",
        tags,
        querystring: StatsQuery,
        response: { 200: StatsReply },
      },
    },
    ({ query, caller }) => service.stats(query, caller),
  );

  routes.get(
    "/catalog",
    {
      config: { needs: "build" },
      schema: {
        operationId: "catalog",
        summary: "What is loaded, what was skipped, and why an edit was refused",
        tags,
        response: { 200: CatalogReply },
      },
    },
    ({ caller }) => service.catalog(caller),
  );

  const text = { description: "Prometheus text", content: { "text/plain": { schema: { type: "string" } } } };
  routes.get(
    "/metrics",
    {
      config: { needs: "read", coversAll: true },
      schema: { operationId: "metrics", summary: "This replica's metrics", tags, response: { 200: text } },
    },
    async (_request, reply) => {
      const state = { ...service.vitals(), accessFailing: access.lastError !== undefined };
      return reply.type(metrics.contentType).send(await metrics.scrape(state));
    },
  );

  const probe = { tags, security: [], response: { 200: ProbeReply } };
  routes.get("/healthz", { schema: { operationId: "health", summary: "The process is alive", ...probe } }, () => ({
    status: "ok",
  }));
  routes.get("/readyz", { schema: { operationId: "readiness", summary: "It takes new traffic", ...probe } }, () => {
    if (isDraining()) throw new PromptgateError("not-ready", "promptgate is shutting down.");
    return { status: "ok" };
  });
}
