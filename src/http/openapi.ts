import swagger from "@fastify/swagger";
import swaggerUi from "@fastify/swagger-ui";
import type { FastifyInstance, FastifySchema } from "fastify";
import * as z from "zod";
import { Budget, When } from "../contract/fields.ts";
import * as providers from "../contract/provider-requests.ts";
import * as replies from "../contract/replies.ts";
import {
  BuildRequest,
  Context,
  InlineAgent,
  PinRequest,
  SentFile,
  SentSkill,
  UsageRequest,
} from "../contract/requests.ts";
import * as stats from "../contract/stats.ts";
import { Tool } from "../contract/tools.ts";
import { VERSION } from "../contract/version.ts";
import { EXAMPLES } from "./examples.ts";

const COMPONENTS: Record<string, z.ZodType> = {
  ...{ BuildRequest, InlineAgent, Context, SentFile, SentSkill, Tool, Budget, When, PinRequest, UsageRequest },
  ...replies,
  ...providers,
  ...stats,
};
const NAMES = new Map(Object.entries(COMPONENTS).map(([name, schema]) => [schema, name]));
const refTo = (name: string): string => `#/components/schemas/${name}`;

function toJsonSchema(schema: z.ZodType): object {
  const name = NAMES.get(schema);
  if (name) return { $ref: refTo(name), description: schema.description ?? name };
  const { $schema: _, ...inline } = z.toJSONSchema(schema, { io: "input" });
  return inline;
}

function describeRoute(route: FastifySchema = {}): FastifySchema {
  const described: FastifySchema = { ...route };
  for (const part of ["body", "params", "querystring"] as const) {
    if (route[part]) described[part] = toJsonSchema(route[part] as z.ZodType);
  }
  const responses = Object.entries({
    ...(route.response as object),
    "4xx": replies.ErrorReply,
    "5xx": replies.ErrorReply,
  });
  described.response = Object.fromEntries(
    responses.map(([status, it]) => [status, it instanceof z.ZodType ? toJsonSchema(it) : it]),
  );
  return described;
}

function components(): Record<string, object> {
  const registry = z.registry<{ id: string }>();
  for (const [schema, id] of NAMES) registry.add(schema, { id });
  const { schemas } = z.toJSONSchema(registry, { io: "input", uri: refTo });
  return Object.fromEntries(
    Object.entries(schemas).map(([name, { $schema: _dialect, $id: _id, ...schema }]) => [
      name,
      { ...schema, examples: EXAMPLES[name] },
    ]),
  );
}

/** The document is made from the routes' own schemas, on first use. */
export async function describeApi(app: FastifyInstance): Promise<void> {
  await app.register(swagger, {
    openapi: {
      openapi: "3.1.0",
      info: {
        title: "promptgate",
        version: VERSION,
        description:
          "Assembles the system prompt that each run of an LLM agent needs, in bytes that the provider's cache can reuse.",
      },
      components: {
        securitySchemes: {
          token: { type: "http", scheme: "bearer", description: "Needed where PROMPTGATE_TOKEN or --access is set." },
        },
      },
      security: [{ token: [] }, {}],
    },
    transform: ({ schema, url }) => ({ schema: schema?.hide ? schema : describeRoute(schema), url }),
    transformObject: (document) => {
      const api = "openapiObject" in document ? document.openapiObject : {};
      Object.assign(api.components ?? {}, { schemas: components() });
      return api;
    },
  });
  await app.register(swaggerUi, {
    routePrefix: "/docs",
    // The plugin's own policy allows other hosts, and upgrades requests to HTTPS, which this service does not speak.
    staticCSP: "default-src 'self'; img-src 'self' data:; base-uri 'none'; frame-ancestors 'none'",
    // The default layout's top bar has an inline style, which the policy forbids.
    uiConfig: { layout: "BaseLayout" },
    theme: { title: "promptgate API" },
  });
  app.get("/openapi.json", { schema: { hide: true }, config: { needs: "build" } }, () => app.swagger());
}
