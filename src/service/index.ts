/** The library: the same resolve, build and preview as the HTTP API, in the caller's process. */
import type { Format, Mode } from "../contract/codes.ts";
import { parse, parseRequest } from "../contract/parse.ts";
import type {
  BuildReply,
  CatalogReply,
  Payload,
  PreviewReply,
  ResolveReply,
  SessionReply,
  SessionsReply,
  Warning,
} from "../contract/replies.ts";
import { type BuildRequest, PinRequest, SessionParams, SessionsQuery, StatsQuery } from "../contract/requests.ts";
import type { StatsReply } from "../contract/stats.ts";
import { checkOptions } from "./options.ts";
import { payloadFor } from "./reply.ts";
import { createService, type ServiceOptions } from "./service.ts";

export { CatalogError, type Fault } from "../catalog/fault.ts";
export type * from "../contract/codes.ts";
export { PromptgateError } from "../contract/error.ts";
export type { ProviderRequests } from "../contract/provider-requests.ts";
export type { InlineAgent } from "../contract/requests.ts";
export type {
  BuildReply,
  BuildRequest,
  CatalogReply,
  PreviewReply,
  ResolveReply,
  SessionReply,
  SessionsReply,
  StatsReply,
  Warning,
};

export type PromptgateOptions = ServiceOptions;

/** A request whose `format` types the reply. */
export type RequestIn<F extends Format> = BuildRequest & { format?: F | null };

/** Each method rejects with a `PromptgateError` where the HTTP API would answer with that error. */
export interface Promptgate {
  resolve(request: BuildRequest): Promise<ResolveReply>;
  build<F extends Format = "parts">(request: RequestIn<F>): Promise<BuildReply<F>>;
  preview<F extends Format = "parts">(request: RequestIn<F>): Promise<PreviewReply<F>>;
  /** A preview's text alone. Without a budget it needs no tokenizer, which takes a second to load. */
  render(request: BuildRequest): Promise<{ prefix: string; session: string; turn: string; warnings: Warning[] }>;
  getSession(key: string): Promise<SessionReply>;
  pinSession(key: string, mode: Mode): Promise<SessionReply>;
  releaseSession(key: string): Promise<void>;
  listSessions(query?: SessionsQuery): Promise<SessionsReply>;
  stats(query?: StatsQuery): Promise<StatsReply>;
  catalog(): CatalogReply;
  /** Reads the catalog again. A bad one leaves the last good one in force, with the cause in `catalog().lastError`. */
  reload(): Promise<void>;
  close(): Promise<void>;
}

/** Rejects with a `CatalogError` if the catalog is bad. */
export async function createPromptgate(options: PromptgateOptions = {}): Promise<Promptgate> {
  checkOptions(options);
  const service = await createService(options);
  const keyOf = (key: string): string => parse(SessionParams, { key }).key;

  return {
    resolve: async (request) => service.resolve(parseRequest(request)),

    async build<F extends Format>(request: RequestIn<F>) {
      const built = await service.build(parseRequest(request));
      // The lists are the memos' own, and a caller may well sort or push to what it is given.
      const { facts } = built;
      facts.tools = [...facts.tools];
      facts.removedTools = facts.removedTools.map((tool) => ({ ...tool }));
      facts.warnings = facts.warnings.map((warning) => ({ ...warning }));
      facts.cache.changed = [...facts.cache.changed];
      return Object.assign(facts, payloadFor(built) as Payload<F>);
    },

    async preview<F extends Format>(request: RequestIn<F>) {
      const previewed = await service.preview(parseRequest(request));
      return Object.assign(structuredClone(previewed.facts), payloadFor(previewed) as Payload<F>);
    },

    async render(request) {
      const { layers, warnings } = await service.render(parseRequest(request));
      return {
        prefix: layers.prefix.text,
        session: layers.session.text,
        turn: layers.turn.text,
        warnings: structuredClone(warnings),
      };
    },

    getSession: async (key) => service.sessions.get(keyOf(key)),
    pinSession: async (key, mode) => service.sessions.pin(keyOf(key), parse(PinRequest, { mode }).mode),
    releaseSession: async (key) => service.sessions.release(keyOf(key)),
    listSessions: async (query = {}) => service.sessions.list(parse(SessionsQuery, query)),
    stats: async (query = {}) => service.stats(parse(StatsQuery, query).agent),
    catalog: () => structuredClone(service.catalog()),
    reload: service.reload,
    close: service.close,
  };
}
