import type { Format, Mode } from "./codes.ts";
import type { BuildReply, PreviewReply, ResolveReply, SessionReply, SessionsReply } from "./replies.ts";
import type { BuildRequest, SessionsQuery, StatsQuery, TenantQuery } from "./requests.ts";
import type { StatsReply } from "./stats.ts";

/** A request whose `format` types the reply. */
export type RequestIn<F extends Format> = BuildRequest & { format?: F | null };

/** What the client and the library both do. Code that takes a `Gate` works with either. */
export interface Gate {
  resolve(request: BuildRequest): Promise<ResolveReply>;
  build<F extends Format = "parts">(request: RequestIn<F>): Promise<BuildReply<F>>;
  preview<F extends Format = "parts">(request: RequestIn<F>): Promise<PreviewReply<F>>;
  getSession(key: string, query?: TenantQuery): Promise<SessionReply>;
  /** Sets a pin that no call replaces. */
  pinSession(key: string, mode: Mode, query?: TenantQuery): Promise<SessionReply>;
  releaseSession(key: string, query?: TenantQuery): Promise<void>;
  listSessions(query?: SessionsQuery): Promise<SessionsReply>;
  stats(query?: StatsQuery): Promise<StatsReply>;
}
