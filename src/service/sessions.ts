/** The `/sessions` routes, each on the sessions of the call's tenant. */
import { type Caller, OPERATOR, tenantOf } from "../contract/caller.ts";
import type { Mode } from "../contract/codes.ts";
import type { SessionReply, SessionsReply } from "../contract/replies.ts";
import type { SessionsQuery, TenantQuery } from "../contract/requests.ts";
import { createSessions, type Sessions } from "../sessions/operator.ts";
import type { SessionStore } from "../sessions/store.ts";
import type { Tenants } from "./tenants.ts";

export interface SessionsService {
  get(key: string, query?: TenantQuery, caller?: Caller): Promise<SessionReply>;
  pin(key: string, mode: Mode, query?: TenantQuery, caller?: Caller): Promise<SessionReply>;
  release(key: string, query?: TenantQuery, caller?: Caller): Promise<void>;
  list(query: SessionsQuery, caller?: Caller): Promise<SessionsReply>;
}

export function serveSessions(store: SessionStore, tenants: Tenants, clock: () => number): SessionsService {
  function toRead({ tenant }: TenantQuery = {}, caller = OPERATOR): Sessions {
    return createSessions(store, clock, tenantOf(caller, tenant), caller);
  }

  /** A write takes memory, so the tenant counts as one in use. */
  function toChange(query: TenantQuery = {}, caller = OPERATOR): Sessions {
    tenants.builderFor(tenantOf(caller, query.tenant), caller);
    return toRead(query, caller);
  }

  return {
    get: async (key, query, caller) => toRead(query, caller).get(key),
    pin: async (key, mode, query, caller) => toChange(query, caller).pin(key, mode),
    release: async (key, query, caller) => toChange(query, caller).release(key),
    list: async (query, caller) => toRead(query, caller).list(query),
  };
}
