import type { ErrorReply } from "../contract/replies.ts";
import { PromptgateClientError } from "./error.ts";

export interface ClientOptions {
  /** Such as `http://127.0.0.1:8484`. It may have a path. */
  baseUrl: string;
  token?: string;
  /** For a whole call, the reply's body included. The default is 5,000. */
  timeoutMs?: number;
  fetch?: typeof fetch;
  /** Called when usage reports are refused or cannot be sent, since `reportUsage` never throws. */
  onUsageError?(error: unknown): void;
}

export type Call = <T>(method: "GET" | "POST" | "PUT" | "DELETE", path: string, body?: object) => Promise<T>;

export function createCall({ baseUrl, token, timeoutMs = 5000, fetch: send = fetch }: ClientOptions): Call {
  const base = checkedBase(baseUrl);
  const bearer = checkedToken(token);

  async function exchange(path: string, init: RequestInit): Promise<{ status: number; text: string }> {
    const signal = AbortSignal.timeout(timeoutMs);
    try {
      // A followed redirect would send private context to an address that the caller never named.
      const response = await send(base + path, { ...init, signal, redirect: "manual" });
      // A refusal stays a refusal even if its body is lost.
      const text = await (response.ok ? response.text() : response.text().catch(() => ""));
      return { status: response.status, text };
    } catch (cause) {
      throw signal.aborted
        ? new PromptgateClientError("timeout", `promptgate did not answer within ${timeoutMs} ms.`, { cause })
        : new PromptgateClientError("unreachable", "promptgate could not be reached.", { cause });
    }
  }

  return async <T>(method: string, path: string, body?: object) => {
    const headers: Record<string, string> = {};
    if (bearer) headers.authorization = `Bearer ${bearer}`;
    if (body) headers["content-type"] = "application/json";
    const { status, text } = await exchange(path, { method, headers, body: JSON.stringify(body) });
    if (status === 204 && (method === "DELETE" || path === "/usage")) return undefined as T;
    const reply = parseObject(text);
    if (reply && status === 200) return reply as T;
    const { code, message, issues } = (reply ?? {}) as Partial<ErrorReply>;
    throw typeof code === "string" && typeof message === "string"
      ? new PromptgateClientError(code, message, { status, issues })
      : new PromptgateClientError("invalid-reply", `The reply (status ${status}) is not promptgate's.`, { status });
  };
}

/** `fetch` would refuse these on each call, and that would pass for an outage. Neither message shows what may be a secret. */
function checkedBase(baseUrl: string): string {
  const url = URL.canParse(baseUrl) ? new URL(baseUrl) : undefined;
  if (url && /^https?:$/.test(url.protocol) && url.href === url.origin + url.pathname)
    return url.href.replace(/\/+$/, "");
  throw new TypeError(
    "baseUrl must be an http or https URL with no user, query or fragment, such as http://127.0.0.1:8484",
  );
}

function checkedToken(token: string | undefined): string | undefined {
  const trimmed = token?.trim();
  if (!/[^ -~\u00a0-\u00ff]/.test(trimmed ?? "")) return trimmed;
  throw new TypeError("token holds a line break, or another character that an HTTP header cannot carry");
}

function parseObject(text: string): object | undefined {
  try {
    const value: unknown = JSON.parse(text);
    return typeof value === "object" && value !== null ? value : undefined;
  } catch {
    return undefined;
  }
}

export function withQuery(path: string, query: Record<string, string | undefined>): string {
  const given = Object.entries(query).filter((entry): entry is [string, string] => entry[1] != null);
  return given.length === 0 ? path : `${path}?${new URLSearchParams(given)}`;
}

export function sessionPath(key: string): string {
  // A URL drops these segments however they are escaped, and the call would reach another route.
  if (/^\.{0,2}$/.test(key)) {
    const issue = { path: "key", message: `${JSON.stringify(key)} cannot be put in a URL` };
    throw new PromptgateClientError("invalid-request", `key: ${issue.message}`, { status: 400, issues: [issue] });
  }
  // Half a surrogate pair becomes U+FFFD, as it does in a body.
  return `/sessions/${encodeURIComponent(key.replace(/\p{Surrogate}/gu, "\uFFFD"))}`;
}
