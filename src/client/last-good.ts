/** What a session is given while the service is down. */
import type { Format } from "../contract/codes.ts";
import type { BuildReply } from "../contract/replies.ts";
import type { BuildRequest } from "../contract/requests.ts";
import { isOutage } from "./error.ts";
import { createRecent } from "./recent.ts";

type Reply = BuildReply<Format>;

export interface LastGood {
  /** Runs `build`. In an outage, gives the last reply to the same request instead, if it is still held. */
  guard(request: BuildRequest, build: () => Promise<Reply>): Promise<Reply & { stale: boolean }>;
  forget(sessionKey: string): void;
}

export function createLastGood(): LastGood {
  /** Each is a request's signature, a line break and the reply, as text: no caller can change it afterwards. */
  const held = createRecent(32_000_000);

  return {
    async guard(request, build) {
      const { sessionKey, runKind, mode, role, parent } = request;
      // Only the service knows whether a parent has been restricted since.
      if (!sessionKey || parent) return { ...(await build()), stale: false };
      // A heartbeat or a title on a chat's key must not take the chat's place.
      const slot = JSON.stringify(sessionKey) + JSON.stringify([runKind, mode, role]);
      const signature = `${signatureOf(request)}\n`;
      try {
        const reply = await build();
        held.set(slot, signature + JSON.stringify(reply));
        return { ...reply, stale: false };
      } catch (error) {
        const last = held.get(slot);
        if (!last?.startsWith(signature)) throw error;
        if (isOutage(error)) return { ...withoutTurn(JSON.parse(last.slice(signature.length))), stale: true };
        // What the service has refused must not come back in a later outage.
        held.delete(slot);
        throw error;
      }
    },

    forget(sessionKey) {
      const start = JSON.stringify(sessionKey);
      for (const slot of held.keys()) if (slot.startsWith(start)) held.delete(slot);
    },
  };
}

/** All of a request but what goes in the turn, whatever the order of its fields. */
function signatureOf({ context, ...request }: BuildRequest): string {
  const lasting = { ...request, context: { ...context, now: undefined, notes: undefined } };
  return JSON.stringify(lasting, (_key, value: unknown) =>
    typeof value === "object" && value !== null && !Array.isArray(value)
      ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)))
      : value,
  );
}

/** The old turn has an old date and old notes, which would mislead the model more than having none. */
function withoutTurn(reply: Reply): Reply {
  const tokens = { ...reply.tokens, turn: 0, total: reply.tokens.prefix + reply.tokens.session };
  const facts = { tokens, cache: { ...reply.cache, changed: [] } };
  return "prompt" in reply
    ? { ...reply, ...facts, prompt: { ...reply.prompt, turn: "" } }
    : { ...reply, ...facts, turn: "" };
}
