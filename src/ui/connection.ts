/** Where the service is, the token for it, and what that token opens. */
import { useMemo, useState } from "preact/hooks";
import { type Client, createClient, PromptgateClientError } from "../client/index.ts";
import type { AccessReply, CatalogReply } from "../contract/replies.ts";
import { useLoad } from "./load.ts";

/** The page is at `ui/` under the service, wherever a proxy has put that. */
export const BASE_URL = new URL("..", location.href).href;

const TOKEN_KEY = `promptgate token ${BASE_URL}`;
const OPTIONS = { baseUrl: BASE_URL, timeoutMs: 15_000 };

export interface Connection {
  client: Client;
  hasToken: boolean;
  /** The service wants a token, or has stopped taking this one. */
  isLocked: boolean;
  /** The last that the service said. Undefined until it has answered for this token. */
  access: AccessReply | undefined;
  /** Only for a token that can build. */
  catalog: CatalogReply | undefined;
  /** Why the latest attempt to ask the service failed. */
  error: Error | undefined;
  /** Rejects if the service does not take the token, and then the one in use stays. */
  signIn(token: string): Promise<void>;
  signOut(): void;
}

export function useConnection(): Connection {
  // Each sign-in is a new object, and so gets a new client, even with the same token as before.
  const [user, setUser] = useState(() => ({ token: sessionStorage.getItem(TOKEN_KEY) ?? undefined }));
  const [refused, setRefused] = useState<object>();
  const isLocked = refused === user;

  const client = useMemo(() => {
    async function fetchAndNoteRefusal(...call: Parameters<typeof fetch>): Promise<Response> {
      const response = await fetch(...call);
      if (response.status === 401) setRefused(user);
      return response;
    }
    return createClient({ ...OPTIONS, ...user, fetch: fetchAndNoteRefusal });
  }, [user]);

  // Edits to the catalog and to the tokens show without a reload. A token that was refused is not tried again.
  const { value, error } = useLoad(() => ask(client), [client], { live: !isLocked });
  const { access, catalog } = value?.client === client && !isLocked ? value : NOT_KNOWN;

  async function signIn(token: string): Promise<void> {
    await createClient({ ...OPTIONS, token }).access();
    sessionStorage.setItem(TOKEN_KEY, token);
    setUser({ token });
  }
  function signOut(): void {
    sessionStorage.removeItem(TOKEN_KEY);
    setUser({ token: undefined });
  }
  const fault = isRefusal(error, "unauthorized") ? undefined : error;
  return { client, hasToken: user.token !== undefined, isLocked, access, catalog, error: fault, signIn, signOut };
}

const NOT_KNOWN = { access: undefined, catalog: undefined };

async function ask(client: Client): Promise<Pick<Connection, "client" | "access" | "catalog">> {
  const access = await client.access();
  return { client, access, catalog: access.can.includes("build") ? await client.catalog() : undefined };
}

export function isRefusal(error: unknown, ...codes: PromptgateClientError["code"][]): error is PromptgateClientError {
  return error instanceof PromptgateClientError && codes.includes(error.code);
}
