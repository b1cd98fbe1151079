import type { ResolveReply, Warning } from "../contract/replies.ts";
import type { Call } from "../engine/call.ts";
import { MOST_ROUNDS, type SessionRecord, type Slot, tooBusy } from "../sessions/store.ts";
import type { Builder } from "./builder.ts";

interface Outcome {
  facts: ResolveReply;
  next: SessionRecord | undefined;
}

export function warnDegraded(reply: { warnings: Warning[] }): void {
  const message =
    "The session store is out of reach, so this reply rests on what this replica last knew of the session.";
  reply.warnings = [{ code: "store-degraded", message }, ...reply.warnings];
}

/**
 * Reads the session, works out the reply, and writes the session if it changed. A call that loses a race starts again
 * from what the winner wrote, so racing first calls agree and a slow one cannot undo a `PUT`.
 */
export async function withSession<T extends Outcome>(
  { key, now }: Call,
  { sessions, retries, onDegraded }: Builder,
  attempt: (slot: Slot | undefined) => T | Promise<T>,
): Promise<T> {
  if (!key) return attempt(undefined);
  let slot = await sessions.use(key, now);
  let endTurn: (() => void) | undefined;
  try {
    for (let round = 0; round < MOST_ROUNDS; round++) {
      const outcome = await attempt(slot);
      const written = outcome.next && (await sessions.compareAndSet(key, slot, outcome.next, now));
      if (written === "lost") {
        const hadPin = slot.record?.pin !== undefined;
        endTurn ??= await waitForTurn(retries, key.key);
        slot = await sessions.use(key, now);
        if (slot.record && (slot.record.pin || !hadPin)) continue;
        // The pin was released while this call was under way, and must stay so.
        outcome.facts.pinnedMode = null;
      }
      if (slot.degraded || written === "held") {
        onDegraded();
        warnDegraded(outcome.facts);
      }
      return outcome;
    }
    throw tooBusy();
  } finally {
    endTurn?.();
  }
}

/** The losers of a race try again one at a time. All at once, they would race again, and each round would have one winner. */
async function waitForTurn(retries: Builder["retries"], key: string): Promise<() => void> {
  const before = retries.get(key);
  const { promise, resolve } = Promise.withResolvers<void>();
  retries.set(key, promise);
  await before;
  return () => {
    if (retries.get(key) === promise) retries.delete(key);
    resolve();
  };
}
