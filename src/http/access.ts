import type { FastifyContextConfig, FastifyRequest } from "fastify";
import type { Grant } from "../access/grant.ts";
import type { Access } from "../access/live.ts";
import { type Caller, OPERATOR } from "../contract/caller.ts";
import { PERMISSIONS, type Permission } from "../contract/codes.ts";
import { PromptgateError } from "../contract/error.ts";

declare module "fastify" {
  interface FastifyContextConfig {
    /** What a token needs for this route. A route that does not say is for tokens without any limit. */
    needs?: Permission;
    /** The reply covers every tenant and agent. */
    coversAll?: boolean;
  }
  interface FastifyRequest {
    /** Set by the guard, on every route that is not open to all. */
    caller: Caller & { name?: string };
  }
}

/** Sets `request.caller`, or gives the reason to refuse the request. */
export type Guard = (request: FastifyRequest) => PromptgateError | undefined;

/** This tests a route's pattern, never the address as sent, which can spell one route in many ways. */
const OPEN_ROUTES = /^\/(?:healthz$|readyz$|(?:ui|docs)(?:\/|$))/;

const LOOPBACK = /^(?:localhost|127(?:\.\d{1,3}){3}|::1|\[::1\])$/i;
const LOOPBACK_HOST = /^(?:localhost|127(?:\.\d{1,3}){3}|\[::1\])(?::\d+)?$/i;

export function isLoopback(address: string): boolean {
  return LOOPBACK.test(address);
}

export function createGuard(access: Access): Guard {
  return access.needsToken ? (request) => tokenGuard(request, access) : browserGuard;
}

/** With no token, the danger is a web page: one that points its own name at 127.0.0.1, or calls us from its origin. */
function browserGuard(request: FastifyRequest): PromptgateError | undefined {
  const { host, origin } = request.headers;
  if (host !== undefined && !LOOPBACK_HOST.test(host)) {
    return new PromptgateError(
      "forbidden",
      "Without PROMPTGATE_TOKEN, the Host header must be localhost or a loopback address.",
    );
  }
  if (origin !== undefined && origin !== `http://${host}`)
    return new PromptgateError("forbidden", "Pages of another origin may not call this service.");
  request.caller = OPERATOR;
  return undefined;
}

function tokenGuard(request: FastifyRequest, access: Access): PromptgateError | undefined {
  const { url, config } = request.routeOptions;
  if (OPEN_ROUTES.test(url ?? "")) return undefined;
  const grant = access.grantFor(/^bearer +(.*)$/i.exec(request.headers.authorization ?? "")?.[1] ?? "");
  if (!grant) return new PromptgateError("unauthorized", "Send the token as `Authorization: Bearer <token>`.");
  request.caller = grant;
  // With no route, the reply is a 404.
  const lack = url === undefined ? undefined : whatLacks(grant, config);
  return lack === undefined ? undefined : new PromptgateError("forbidden", `This route is for tokens ${lack}.`);
}

function whatLacks({ can, tenant, agents }: Grant, { needs, coversAll }: FastifyContextConfig): string | undefined {
  const needed = needs ? [needs] : PERMISSIONS;
  if (!needed.every((permission) => can.includes(permission))) return `that can ${needed.join(", ")}`;
  const isLimited = tenant !== undefined || agents !== undefined;
  return isLimited && (coversAll || !needs) ? "that are not limited to a tenant or to some agents" : undefined;
}
