/** The rules for answering while the service is down: which requests may have an earlier reply, and how much of it. */
import type { Format } from "../contract/codes.ts";
import type { BuildReply, TurnSection } from "../contract/replies.ts";
import type { BuildRequest } from "../contract/requests.ts";
import { joinParts, partsOf } from "../conversation/turn.ts";
import { isOutage } from "./error.ts";
import { createRecent } from "./recent.ts";

type Reply = BuildReply<Format>;

export interface FallbackRules {
  /** All that must be the same for an earlier reply to stand in. Undefined for a request that may have none. */
  signatureOf(request: BuildRequest): object | undefined;
  /** Runs `build`, and in an outage `standIn`. It throws the outage if that gives nothing. */
  guard<T>(request: BuildRequest, build: () => Promise<T>, standIn: () => T | undefined): Promise<T>;
  /** No reply from before now may stand in for this session. */
  forget(session: Session): void;
}

type Session = Pick<BuildRequest, "tenant" | "sessionKey">;

function idOf({ tenant, sessionKey }: Session): string {
  return JSON.stringify([tenant, sessionKey]);
}

export function createFallbackRules(): FallbackRules {
  const forgotten = createRecent(2_000_000);
  const audiences = createRecent(2_000_000);
  // The token may have a tenant, so a call that names none can be of the same session as one that names any.
  const ofAnyTenant = ({ sessionKey }: Session): string => idOf({ tenant: "*", sessionKey });
  const related = (session: Session): string[] =>
    session.tenant ? [idOf(session), idOf({ sessionKey: session.sessionKey })] : [ofAnyTenant(session)];
  function forget(session: Session): void {
    for (const id of [idOf(session), ofAnyTenant(session)]) forgotten.set(id, `${Math.random()}`);
  }

  return {
    forget,

    signatureOf({ context, after, historyTokens, ...request }) {
      const { sessionKey, parent, audience } = request;
      // Only the service knows whether a parent has been restricted since.
      if (!sessionKey || parent) return undefined;
      const id = idOf(request);
      // `shared` sticks to a session, so it bars what was built before it was said.
      if (audience === "shared" && !audiences.get(id)) forget(request);
      if (audience === "shared") audiences.set(id, audience);
      else if (audience && !request.runKind && !request.mode) audiences.delete(id);
      const marks = [related(request).map(forgotten.get), audience ?? audiences.get(id)];
      return { ...request, context: { ...context, now: undefined }, marks };
    },

    async guard(request, build, standIn) {
      try {
        return await build();
      } catch (error) {
        // What the service has refused must not come back in a later outage.
        if (!isOutage(error) && typeof request.sessionKey === "string") forget(request);
        const earlier = isOutage(error) ? standIn() : undefined;
        if (earlier === undefined) throw error;
        return earlier;
      }
    },
  };
}

/**
 * An earlier reply, for a request that differs at most in `now`. An old time would mislead the model, so it is left out.
 * Undefined where the time stands among instructions, which must not be lost with it.
 */
export function asStale<R extends Reply>(reply: R, isSameTime: boolean): (R & { stale: true }) | undefined {
  const old = "prompt" in reply ? reply.prompt.turn : reply.turn;
  const parts = partsOf(old, reply.turnSections).filter(({ kind }) => isSameTime || kind !== "clock");
  if (!isSameTime && parts.some(({ kind }) => kind === "dated")) return undefined;

  const turn = joinParts(parts);
  const turnSections = parts.map(({ id, kind, text }, at): TurnSection => {
    const end = joinParts(parts.slice(0, at + 1)).length;
    return { id, start: end - text.length, end, kind };
  });
  const { prefix, session, exact } = reply.tokens;
  const count = Math.ceil((reply.tokens.turn * turn.length) / (old.length || 1));
  const isCounted = turn === old || turn === "";
  const changes = {
    ...("prompt" in reply ? { prompt: { ...reply.prompt, turn } } : { turn }),
    turnSections,
    tokens: { ...reply.tokens, turn: count, total: prefix + session + count, exact: exact && isCounted },
    cache: { ...reply.cache, changed: [] },
  };
  return { ...reply, ...changes, stale: true };
}
