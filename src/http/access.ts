import { hash, timingSafeEqual } from "node:crypto";
import type { FastifyRequest } from "fastify";
import { PromptgateError } from "../contract/error.ts";

declare module "fastify" {
  interface FastifyRequest {
    readOnly?: true;
  }
}

export interface Tokens {
  token?: string;
  /** Opens only what holds no prompt text. */
  readToken?: string;
}

/** The reason to refuse a request, if there is one. */
export type Guard = (request: FastifyRequest) => PromptgateError | undefined;

/** These test a route's pattern, never the address as sent, which can spell one route in many ways. */
const OPEN_ROUTES = /^\/(?:$|healthz$|readyz$|(?:ui|docs)(?:\/|$))/;
const READ_ROUTES = /^\/(?:access|stats|metrics|sessions|sessions\/:key)$/;

const LOOPBACK = /^(?:localhost|127(?:\.\d{1,3}){3}|::1|\[::1\])$/i;
const LOOPBACK_HOST = /^(?:localhost|127(?:\.\d{1,3}){3}|\[::1\])(?::\d+)?$/i;

export function isLoopback(address: string): boolean {
  return LOOPBACK.test(address);
}

export function createGuard({ token, readToken }: Tokens): Guard {
  return token ? tokenGuard(token, readToken) : browserGuard;
}

/** With no token, the danger is a web page: one that points its own name at 127.0.0.1, or calls us from its origin. */
function browserGuard({ headers: { host, origin } }: FastifyRequest): PromptgateError | undefined {
  if (host !== undefined && !LOOPBACK_HOST.test(host)) {
    return new PromptgateError(
      "forbidden",
      "Without PROMPTGATE_TOKEN, the Host header must be localhost or a loopback address.",
    );
  }
  if (origin !== undefined && origin !== `http://${host}`)
    return new PromptgateError("forbidden", "Pages of another origin may not call this service.");
  return undefined;
}

function tokenGuard(token: string, readToken: string | undefined): Guard {
  // Digests have one length, so that comparing them gives away nothing of a token, not even its length.
  const digest = (text: string): Buffer => hash("sha256", text, "buffer");
  const full = digest(token);
  const read = readToken ? digest(readToken) : undefined;

  return (request) => {
    const given = digest(/^bearer +(.*)$/i.exec(request.headers.authorization ?? "")?.[1] ?? "");
    if (timingSafeEqual(given, full)) return undefined;
    const route = request.routeOptions.url ?? "";
    if (OPEN_ROUTES.test(route)) return undefined;
    if (!read || !timingSafeEqual(given, read))
      return new PromptgateError("unauthorized", "Send the token as `Authorization: Bearer <token>`.");
    request.readOnly = true;
    if ((request.method === "GET" || request.method === "HEAD") && READ_ROUTES.test(route)) return undefined;
    return new PromptgateError("forbidden", "The read token opens only GET on /stats, /metrics and /sessions.");
  };
}
