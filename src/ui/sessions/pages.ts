import { useState } from "preact/hooks";
import type { Client } from "../../client/index.ts";
import type { SessionReply } from "../../contract/replies.ts";
import type { SessionsQuery } from "../../contract/requests.ts";
import { type Load, useLoad } from "../load.ts";

export interface Listing {
  sessions: SessionReply[];
  complete: boolean;
  /** A shard of the store was out of reach. */
  partial: boolean;
}

const STEP = 100;

/** The list is read from its start each time, so that it never keeps a pin that has since changed or gone. */
export function useSessionPages(client: Client, query: SessionsQuery): Load<Listing> & { more(): void } {
  const [wanted, setWanted] = useState(STEP);
  const load = useLoad(() => listAtLeast(wanted, client, query), [client, query.agent, query.mode, wanted]);
  return { ...load, more: () => setWanted((load.value?.sessions.length ?? 0) + STEP) };
}

/** A page may be short or empty before the end, and a key may come twice. */
async function listAtLeast(wanted: number, client: Client, query: SessionsQuery): Promise<Listing> {
  const sessions = new Map<string, SessionReply>();
  let cursor: string | undefined;
  let partial = false;
  do {
    const page = await client.listSessions({ ...query, cursor });
    for (const session of page.sessions) sessions.set(session.key, session);
    partial ||= page.partial === true;
    cursor = page.cursor ?? undefined;
  } while (cursor && sessions.size < wanted);
  return { sessions: [...sessions.values()], complete: !cursor, partial };
}
