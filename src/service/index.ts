/** The library: the same resolve, build and preview as the HTTP API, in the caller's process. */
import { parse, parseRequest, parseUsageRequest } from "../contract/parse.ts";
import type { Payload } from "../contract/replies.ts";
import { PinRequest, SessionParams, SessionsQuery, StatsQuery, TenantQuery } from "../contract/requests.ts";
import type {
  BuildReply,
  BuildRequest,
  CatalogReply,
  Format,
  Gate,
  ProviderFormat,
  RequestIn,
  Warning,
} from "../contract/types.ts";
import { createPrepare } from "../conversation/prepare.ts";
import { payloadOf } from "../providers/payload.ts";
import { checkOptions } from "./options.ts";
import { createService, type ServiceOptions } from "./service.ts";

export { CatalogError, type Fault } from "../catalog/fault.ts";
export { PromptgateError } from "../contract/error.ts";
export type * from "../contract/types.ts";

export type PromptgateOptions = ServiceOptions;

/** Each method rejects with a `PromptgateError` where the HTTP API would answer with that error. */
export interface Promptgate extends Gate {
  /** It counts at once. Await it only to learn of a usage object that cannot be read. */
  reportUsage(reply: { receipt: string }, usage: unknown): Promise<void>;
  /** A preview's text alone. Without a budget it needs no tokenizer, which takes a second to load. */
  render(request: BuildRequest): Promise<{ prefix: string; session: string; turn: string; warnings: Warning[] }>;
  catalog(): CatalogReply;
  /** Reads the catalog again. What has a fault stays as it last was good, with the cause in `catalog().lastError`. */
  reload(): Promise<void>;
}

/**
 * Rejects with a `CatalogError` if the shared templates have a fault, or every agent in `templates` has one. Other
 * faults are in `catalog().heldBack`. It also rejects if Redis refuses the settings.
 */
export async function createPromptgate(options: PromptgateOptions = {}): Promise<Promptgate> {
  checkOptions(options);
  const service = await createService(options);
  const keyOf = (key: string): string => parse(SessionParams, { key }).key;

  async function build<F extends Format>(request: RequestIn<F>): Promise<BuildReply<F>> {
    const built = await service.build(parseRequest(request));
    // The lists are the memos' own, and a caller may well sort or push to what it is given.
    const { facts } = built;
    facts.tools = [...facts.tools];
    facts.removedTools = facts.removedTools.map((tool) => ({ ...tool }));
    facts.warnings = facts.warnings.map((warning) => ({ ...warning }));
    facts.cache.changed = [...facts.cache.changed];
    facts.cache.lifetimes = { ...facts.cache.lifetimes };
    return Object.assign(facts, payloadOf(built.delivery, built.prompt) as Payload<F>);
  }

  return {
    resolve: async (request) => service.resolve(parseRequest(request)),

    build,
    prepare: createPrepare(async (request) => ({ reply: await build(request as RequestIn<ProviderFormat>) })),

    reportUsage(reply, usage) {
      const counted = Promise.try(() =>
        service.reportUsage(parseUsageRequest({ reports: [{ receipt: reply.receipt, usage }] })),
      );
      counted.catch(() => {});
      return counted;
    },

    async preview<F extends Format>(request: RequestIn<F>) {
      const { facts, delivery, prompt } = await service.preview(parseRequest(request));
      return Object.assign(structuredClone(facts), payloadOf(delivery, prompt) as Payload<F>);
    },

    async render(request) {
      const { prompt, facts } = await service.render(parseRequest(request));
      return {
        prefix: prompt.prefix.text,
        session: prompt.session.text,
        turn: prompt.turn.text,
        warnings: structuredClone(facts.warnings),
      };
    },

    getSession: async (key, query = {}) => service.sessions.get(keyOf(key), parse(TenantQuery, query)),
    pinSession: async (key, mode, query = {}) =>
      service.sessions.pin(keyOf(key), parse(PinRequest, { mode }).mode, parse(TenantQuery, query)),
    releaseSession: async (key, query = {}) => service.sessions.release(keyOf(key), parse(TenantQuery, query)),
    listSessions: async (query = {}) => service.sessions.list(parse(SessionsQuery, query)),
    stats: async (query = {}) => service.stats(parse(StatsQuery, query)),
    catalog: () => structuredClone(service.catalog()),
    reload: service.reload,
    close: service.close,
  };
}
