/** What an operator does with pins. */
import { type Caller, DEFAULT_TENANT, OPERATOR, seesAgent } from "../contract/caller.ts";
import type { Mode } from "../contract/codes.ts";
import { PromptgateError } from "../contract/error.ts";
import type { SessionReply, SessionsReply } from "../contract/replies.ts";
import type { SessionsQuery } from "../contract/requests.ts";
import { manualPin, type Pin } from "../engine/pins.ts";
import { type KeyFacts, keyIn } from "../engine/session-key.ts";
import { splitName } from "../engine/stored-name.ts";
import {
  type ListedSession,
  MOST_ROUNDS,
  NO_RECORD,
  type PinAndChanges,
  type SessionRecord,
  type SessionStore,
  type Slot,
  storeUnavailable,
  tooBusy,
} from "./store.ts";

export interface Sessions {
  get(key: string): Promise<SessionReply>;
  /** Sets a pin that no call replaces. */
  pin(key: string, mode: Mode): Promise<SessionReply>;
  release(key: string): Promise<void>;
  list(query: SessionsQuery): Promise<SessionsReply>;
}

/** The sessions of one tenant, without those of agents that do not exist for the caller. */
export function createSessions(
  store: SessionStore,
  clock: () => number,
  tenant = DEFAULT_TENANT,
  caller: Caller = OPERATOR,
): Sessions {
  const isHidden = (pin: Pin | undefined): boolean => pin?.agent != null && !seesAgent(caller, pin.agent);

  /** An operator is told the truth or nothing: one replica's memory is not the session. */
  async function read(key: KeyFacts): Promise<Slot> {
    const slot = await store.peek(key);
    if (slot.degraded) throw storeUnavailable();
    return slot;
  }

  /** Even a release compares first: one that timed out may land later, and must not undo what came after it. */
  async function overrule<T extends SessionRecord | undefined>(
    key: KeyFacts,
    now: number,
    change: (held: SessionRecord | undefined) => T,
  ): Promise<T> {
    for (let round = 0; round < MOST_ROUNDS; round++) {
      const slot = await read(key);
      if (isHidden(slot.record?.pin))
        throw new PromptgateError("forbidden", "This session is of an agent that the token does not open.");
      const record = change(slot.record);
      if (await store.overrule(key, slot, record, now)) return record;
    }
    throw tooBusy();
  }

  return {
    async get(key) {
      const { record, lastUsedAt } = await read(keyIn(tenant, key));
      if (!record?.pin || isHidden(record.pin))
        throw new PromptgateError("unknown-session", "This session has no pin.");
      return describe({ key, record: { ...record, pin: record.pin }, lastUsedAt });
    },

    async pin(key, mode) {
      const now = clock();
      const record = await overrule(keyIn(tenant, key), now, (held) => ({
        ...(held ?? NO_RECORD),
        pin: manualPin(mode, held?.pin, now),
      }));
      return describe({ key, record, lastUsedAt: now });
    },

    async release(key) {
      // A release frees the mode. The same people still read the session.
      await overrule(keyIn(tenant, key), clock(), (held) =>
        held?.shared ? { ...NO_RECORD, shared: true } : undefined,
      );
    },

    async list({ agent, mode, cursor }) {
      const matches = ({ pin }: PinAndChanges): boolean =>
        !isHidden(pin) && (agent ?? pin.agent) === pin.agent && (mode ?? pin.mode) === pin.mode;
      const page = await store.list(matches, cursor, tenant);
      const sessions = page.sessions.map((session) => describe({ ...session, key: splitName(session.key).key }));
      return { sessions, cursor: page.cursor, ...(page.partial && { partial: true }) };
    },
  };
}

function describe({ key, record: { pin, changes }, lastUsedAt }: ListedSession): SessionReply {
  const time = (at: number): string => new Date(at).toISOString();
  return {
    key,
    ...pin,
    pinnedAt: time(pin.pinnedAt),
    lastUsedAt: time(lastUsedAt),
    changes: changes.map((change) => ({ ...change, changed: [...change.changed], at: time(change.at) })),
  };
}
