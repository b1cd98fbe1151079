import type { Format, Mode } from "./codes.ts";
import type { BuildReply, PreviewReply, ResolveReply, SessionReply, SessionsReply } from "./replies.ts";
import type { BuildRequest, SessionsQuery, StatsQuery, TenantQuery } from "./requests.ts";
import type { StatsReply } from "./stats.ts";
import type { Prepare } from "./steps.ts";

/** A request whose `format` types the reply. */
export type RequestIn<F extends Format> = BuildRequest & { format?: F | null };

/** What the client and the library both do. Code that takes a `Gate` works with either. */
export interface Gate {
  /**
   * Gives the whole of a provider's request for the next call of a conversation: system text, tools, history, turn and
   * cache markers. Each request extends the one before wherever it can. `messages` and `state` are never changed.
   */
  prepare: Prepare;
  /** Takes the `usage` of the provider's answer as it came. It never throws, and need not be awaited. */
  reportUsage(reply: { receipt: string }, usage: unknown): void;
  resolve(request: BuildRequest): Promise<ResolveReply>;
  build<F extends Format = "parts">(request: RequestIn<F>): Promise<BuildReply<F>>;
  preview<F extends Format = "parts">(request: RequestIn<F>): Promise<PreviewReply<F>>;
  getSession(key: string, query?: TenantQuery): Promise<SessionReply>;
  /** Sets a pin that no call replaces. */
  pinSession(key: string, mode: Mode, query?: TenantQuery): Promise<SessionReply>;
  releaseSession(key: string, query?: TenantQuery): Promise<void>;
  listSessions(query?: SessionsQuery): Promise<SessionsReply>;
  stats(query?: StatsQuery): Promise<StatsReply>;
  close(): Promise<void>;
}
