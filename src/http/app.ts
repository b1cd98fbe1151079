import Fastify, { type FastifyInstance } from "fastify";
import type { Logger } from "pino";
import { type AccessOptions, openAccess } from "../access/live.ts";
import { LIMITS } from "../contract/limits.ts";
import type { Service } from "../service/service.ts";
import { admitRequests } from "./admission.ts";
import { errorSender, notFound, refuseConnection } from "./errors.ts";
import { takeOnlyJson } from "./json-body.ts";
import { createMetrics } from "./metrics.ts";
import { describeApi } from "./openapi.ts";
import { operationRoutes } from "./routes/operations.ts";
import { promptRoutes } from "./routes/prompts.ts";
import { sessionRoutes } from "./routes/sessions.ts";
import { uiRoutes } from "./routes/ui.ts";
import { validateWithZod } from "./validation.ts";

export interface AppOptions extends AccessOptions {
  logger?: Logger;
  isDraining?(): boolean;
}

declare module "fastify" {
  interface FastifyInstance {
    requestsUnderWay(): number;
  }
}

/** The routes, apart from the process that listens. */
export async function createApp(service: Service, options: AppOptions = {}): Promise<FastifyInstance> {
  const { logger } = options;
  const access = openAccess(options);
  const sendError = errorSender(logger);
  // Fastify gets no logger: with one it times and watches every reply, even when it logs none. Requests log at debug.
  const app = Fastify({
    bodyLimit: LIMITS.bodyBytes,
    requestTimeout: 10_000,
    connectionTimeout: 30_000,
    http: { headersTimeout: 5000, connectionsCheckingInterval: 1000 },
    // The schema judges a key's length, and names the field.
    routerOptions: { maxParamLength: Number.MAX_SAFE_INTEGER },
    return503OnClosing: false,
    frameworkErrors: sendError,
    clientErrorHandler: refuseConnection,
  });
  // Node would otherwise drop the reply to a client that closes its own side once it has sent.
  Object.assign(app.server, { httpAllowHalfOpen: true });
  const admission = {
    access,
    logger,
    metrics: createMetrics(),
    isDraining: options.isDraining ?? (() => false),
  };

  app.addHook("onClose", async () => access.close());
  app.setErrorHandler(sendError);
  app.setNotFoundHandler((request, reply) => sendError(notFound(), request, reply));
  app.decorate("requestsUnderWay", admitRequests(app, admission));
  takeOnlyJson(app);
  validateWithZod(app);
  await describeApi(app);
  promptRoutes(app, service);
  sessionRoutes(app, service);
  operationRoutes(app, service, admission);
  await uiRoutes(app);
  return app;
}
