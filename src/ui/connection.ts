/** Where the service is, the token for it, and what that token opens. */
import { useEffect, useMemo, useState } from "preact/hooks";
import { type Client, createClient, PromptgateClientError } from "../client/index.ts";
import type { CatalogReply } from "../contract/replies.ts";
import { useLoad } from "./load.ts";

/** The page is at `ui/` under the service, wherever a proxy has put that. */
export const BASE_URL = new URL("..", location.href).href;

const TOKEN_KEY = `promptgate token ${BASE_URL}`;
const POLL_MS = 2000;

export type Access = { level: "full"; catalog: CatalogReply } | { level: "read" } | { level: "locked" };

export interface Connection {
  client: Client;
  hasToken: boolean;
  /** The last that the service said. Undefined until it has answered for this token. */
  access: Access | undefined;
  /** Why the latest attempt to ask it failed. */
  error: Error | undefined;
  setToken(token: string | undefined): void;
}

export function useConnection(): Connection {
  const [token, keepToken] = useState(() => sessionStorage.getItem(TOKEN_KEY) ?? undefined);
  const client = useMemo(() => createClient({ baseUrl: BASE_URL, token, timeoutMs: 15_000 }), [token]);
  const { value, error, loading, reload } = useLoad(
    async () => ({ client, access: await askAccess(client, token !== undefined) }),
    [client],
  );
  const access = value?.client === client ? value.access : undefined;

  // Edits to the catalog show without a reload. A token that was refused is not tried again and again.
  const polling = !loading && (access === undefined || access.level === "full");
  useEffect(() => {
    if (!polling) return undefined;
    const timer = setInterval(() => document.hidden || reload(), POLL_MS);
    return () => clearInterval(timer);
  }, [polling]);

  function setToken(next: string | undefined): void {
    if (next === undefined) sessionStorage.removeItem(TOKEN_KEY);
    else sessionStorage.setItem(TOKEN_KEY, next);
    keepToken(next);
    reload();
  }
  return { client, hasToken: token !== undefined, access, error, setToken };
}

async function askAccess(client: Client, hasToken: boolean): Promise<Access> {
  try {
    return { level: "full", catalog: await client.catalog() };
  } catch (error) {
    if (isRefusal(error, "unauthorized")) return { level: "locked" };
    if (isRefusal(error, "forbidden") && hasToken) return { level: "read" };
    throw error;
  }
}

export function isRefusal(error: unknown, ...codes: PromptgateClientError["code"][]): error is PromptgateClientError {
  return error instanceof PromptgateClientError && codes.includes(error.code);
}
