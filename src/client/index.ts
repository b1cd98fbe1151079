/** The HTTP client. It needs only `fetch`, so it runs in browsers too. */
import type { BuildReply, BuildRequest, CatalogReply, Format, Gate, SessionReply } from "../contract/types.ts";
import { createPrepare } from "../conversation/prepare.ts";
import { createFallbackRules } from "./fallback.ts";
import { withKnownPrefixes } from "./known.ts";
import { withLastGood, withLastGoodInState } from "./last-good.ts";
import { type ClientOptions, createCall, sessionPath, withQuery } from "./transport.ts";
import { createReporter } from "./usage.ts";

export type * from "../contract/types.ts";
export { type Prepared, prepareRequest } from "../conversation/prepare-request.ts";
export { type ClientErrorCode, PromptgateClientError } from "./error.ts";
export type { ClientOptions };

/** A request whose `format` types the reply. The client sets `known` by itself. */
export type ClientRequest<F extends Format = "parts"> = Omit<BuildRequest, "known"> & { format?: F | null };

export type ClientReply<F extends Format = "parts"> = BuildReply<F> &
  (F extends "parts" ? { prompt: { prefix: string } } : unknown) & {
    /** The service is down, and this is the session's last good reply, without its old time. */
    stale: boolean;
  };

/** Each method rejects with a `PromptgateClientError`. */
export interface Client extends Gate {
  build<F extends Format = "parts">(request: ClientRequest<F>): Promise<ClientReply<F>>;
  catalog(): Promise<CatalogReply>;
}

/** Throws a `TypeError` for a `baseUrl` or `token` that no call could use. */
export function createClient(options: ClientOptions): Client {
  const call = createCall(options);
  const buildParts = withKnownPrefixes((request) => call("POST", "/build", request));
  const rules = createFallbackRules();
  const build = withLastGood(
    (request) => ((request.format ?? "parts") === "parts" ? buildParts(request) : call("POST", "/build", request)),
    rules,
  );
  const reporter = createReporter((request) => call("POST", "/usage", request), options.onUsageError);

  return {
    prepare: createPrepare(withLastGoodInState((request) => call("POST", "/build", request), rules)),
    reportUsage: reporter.report,
    close: reporter.flush,
    resolve: (request) => call("POST", "/resolve-mode", request),
    build: build as Client["build"],
    preview: (request) => call("POST", "/preview", request),
    getSession: async (key, query = {}) => call("GET", withQuery(sessionPath(key), query)),

    async pinSession(key, mode, query = {}) {
      const session = await call<SessionReply>("PUT", withQuery(sessionPath(key), query), { mode });
      rules.forget({ tenant: query.tenant, sessionKey: key });
      return session;
    },

    async releaseSession(key, query = {}) {
      await call("DELETE", withQuery(sessionPath(key), query));
      rules.forget({ tenant: query.tenant, sessionKey: key });
    },

    listSessions: (query = {}) => call("GET", withQuery("/sessions", query)),
    stats: (query = {}) => call("GET", withQuery("/stats", query)),
    catalog: () => call("GET", "/catalog"),
  };
}
