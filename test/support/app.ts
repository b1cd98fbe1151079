import { onTestFinished } from "vitest";
import { type AppOptions, createApp } from "../../src/http/app.ts";
import { createService, type ServiceOptions } from "../../src/service/service.ts";
import { type Files, QUICK, tempFolder } from "./catalog.ts";

/** The routes in this process, for `inject`, or for `listen` on a free port. */
export async function openApp(files?: Files, options: AppOptions & ServiceOptions = {}) {
  const service = await createService({ templates: files && tempFolder(files), ...QUICK, ...options });
  const app = await createApp(service, options);
  onTestFinished(async () => {
    app.server.closeAllConnections();
    await app.close();
    await service.close();
  });
  const post = (url: string, payload: object) => app.inject({ method: "POST", url, payload });
  function listen() {
    // As `serve` does. On a busy machine, loading the tokenizer can outlast a client's timeout.
    service.warm();
    return app.listen({ host: "127.0.0.1", port: 0 });
  }
  return { app, service, post, listen };
}
