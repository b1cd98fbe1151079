import { Server } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { type Logger, pino } from "pino";
import type { AccessOptions } from "../access/live.ts";
import { createService, type Service, type ServiceOptions } from "../service/service.ts";
import { isLoopback } from "./access.ts";
import { createApp } from "./app.ts";

export interface ServeOptions
  extends Omit<AccessOptions, "onAccess">,
    Omit<ServiceOptions, "watch" | "rules" | "onReload" | "onRedis" | "clock"> {
  port: number;
  host: string;
  logLevel: string;
}

/** How long readiness fails before the port closes, so that a load balancer can stop sending. */
const DRAIN_MS = 2000;
const CLOSE_MS = 6000;
const EXIT_MS = 9500;

/** Why it would not be safe to serve with these settings, if so. */
export function unsafeSetting({ host, token, readToken, access }: ServeOptions): string | undefined {
  const isOpen = !token && access === undefined;
  if (isOpen && !isLoopback(host))
    return `Set PROMPTGATE_TOKEN or --access to listen on ${host}: prompts hold private notes.`;
  if (readToken && (isOpen || token === readToken))
    return "PROMPTGATE_READ_TOKEN needs a different PROMPTGATE_TOKEN, or it limits nothing.";
  return undefined;
}

/** Listens until SIGTERM or SIGINT, then ends the process. */
export async function serve(options: ServeOptions): Promise<void> {
  const logger = pino({ level: options.logLevel });
  const service: Service = await createService({
    ...options,
    watch: true,
    onReload(result) {
      if ("revision" in result) logCatalog(service, logger);
      else if (result.faults.every(({ agent }) => agent !== undefined)) logHeldBack(service, logger);
      else logger.error({ faults: result.faults }, "catalog refused; the last good one still serves");
    },
    onRedis: (event) =>
      event.state === "connected"
        ? logger.info({ node: event.node }, "redis connected")
        : logger.error({ cause: event.cause, node: event.node }, `redis ${event.state}; builds go on from memory`),
  });
  logCatalog(service, logger);
  logHeldBack(service, logger);
  if (options.redis === undefined)
    logger.warn("no Redis is set, so pins and stats will not outlive this process, and no other replica sees them");
  let draining = false;
  const onAccess: AccessOptions["onAccess"] = (result) =>
    "tokens" in result
      ? logger.info(result, "access file loaded")
      : logger.error({ faults: result.faults }, "access file refused; the last good one is still in force");
  const app = await createApp(service, { ...options, logger, onAccess, isDraining: () => draining }).catch(
    async (error) => {
      await service.close();
      throw error;
    },
  );
  service.warm();

  async function stop(drainMs: number): Promise<void> {
    if (draining) return;
    draining = true;
    logger.info("shutting down");
    setTimeout(() => process.exit(0), EXIT_MS);
    await sleep(drainMs);
    // HTTP's own `close` takes a connection for idle as soon as its reply is written, though not yet sent.
    Server.prototype.close.call(app.server);
    for (const deadline = Date.now() + CLOSE_MS; app.requestsUnderWay() > 0 && Date.now() < deadline;) await sleep(20);
    app.server.closeAllConnections();
    await app.close();
    await service.close();
    process.exit(0);
  }
  process.on("SIGTERM", () => void stop(DRAIN_MS));
  process.on("SIGINT", () => void stop(0));
  process.on("SIGHUP", () => void service.reload());

  try {
    logger.info(`listening on ${await app.listen({ port: options.port, host: options.host })}`);
  } catch (error) {
    await service.close();
    throw error;
  }
}

function logCatalog(service: Service, logger: Logger): void {
  const { revision, agents, warnings } = service.catalog();
  logger.info({ revision, agents: agents.length }, "catalog loaded");
  if (warnings.length > 0)
    logger.warn({ count: warnings.length }, "some files or skills were skipped; GET /catalog says which and why");
}

function logHeldBack(service: Service, logger: Logger): void {
  for (const { agent, serving, faults } of service.catalog().heldBack) {
    const result = serving === "last-good" ? "its last good version still serves" : "its calls get a 503";
    logger.error({ agent, faults }, `agent held back; ${result}`);
  }
}
