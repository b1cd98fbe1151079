import { fileURLToPath } from "node:url";
import fastifyStatic from "@fastify/static";
import type { FastifyInstance } from "fastify";

/** The same folder whether this file runs from `src/` or from `dist/`. */
const BUNDLE = fileURLToPath(new URL("../../../dist/ui", import.meta.url));

/** The page shows text that callers wrote, so the browser is told to run and fetch nothing but the page's own files. */
const POLICY = [
  "default-src 'none'",
  "script-src 'self'",
  "style-src 'self'",
  "img-src 'self'",
  "connect-src 'self'",
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
  "require-trusted-types-for 'script'",
  "trusted-types 'none'",
].join("; ");

export async function uiRoutes(app: FastifyInstance): Promise<void> {
  // Relative, since a proxy may serve us under a path that we never see.
  for (const path of ["/", "/ui"])
    app.get(path, { schema: { hide: true } }, (_request, reply) => reply.redirect("ui/"));
  await app.register(fastifyStatic, {
    root: BUNDLE,
    prefix: "/ui/",
    decorateReply: false,
    setHeaders: (reply) => reply.headers({ "content-security-policy": POLICY, "x-content-type-options": "nosniff" }),
  });
}
