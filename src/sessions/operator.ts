/** What an operator does with pins. */
import { type Caller, DEFAULT_TENANT, OPERATOR, seesAgent } from "../contract/caller.ts";
import type { Mode } from "../contract/codes.ts";
import { PromptgateError } from "../contract/error.ts";
import type { SessionReply, SessionsReply } from "../contract/replies.ts";
import type { SessionsQuery } from "../contract/requests.ts";
import { lastUse, manualPin, type Pin } from "../engine/pins.ts";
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
    change: (held: Slot) => T,
  ): Promise<T> {
    for (let round = 0; round < MOST_ROUNDS; round++) {
      const slot = await read(key);
      if (isHidden(slot.record?.pin))
        throw new PromptgateError("forbidden", "This session is of an agent that the token does not open.");
      const record = change(slot);
      if (await store.overrule(key, slot, record, now)) return record;
    }
    throw tooBusy();
  }

  function describe({ key, record: { pin, changes }, lastUsedAt: touchedAt }: ListedSession): SessionReply {
    const { mode, source, agent, runKind, pinnedAt } = pin;
    const usedAt = lastUse(pin, touchedAt);
    return {
      key,
      mode,
      source,
      agent,
      runKind,
      pinnedAt: time(pinnedAt),
      lastUsedAt: usedAt === undefined ? null : time(usedAt),
      expiresAt: time(touchedAt + store.pinTtlSeconds * 1000),
      changes: changes.map((change) => ({ ...change, changed: [...change.changed], at: time(change.at) })),
    };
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
      const record = await overrule(keyIn(tenant, key), now, ({ record: held, lastUsedAt }) => ({
        ...(held ?? NO_RECORD),
        pin: manualPin(mode, held?.pin, lastUsedAt, now),
      }));
      return describe({ key, record, lastUsedAt: now });
    },

    async release(key) {
      // A release frees the mode. The same people still read the session.
      await overrule(keyIn(tenant, key), clock(), ({ record: held }) =>
        held?.shared ? { ...NO_RECORD, shared: true } : undefined,
      );
    },

    async list({ q, agent, mode, cursor }) {
      const part = q && forSearch(q);
      const name = (stored: string): boolean => !part || forSearch(splitName(stored).key).includes(part);
      const record = ({ pin }: PinAndChanges): boolean =>
        !isHidden(pin) && (agent ?? pin.agent) === pin.agent && (mode ?? pin.mode) === pin.mode;
      const page = await store.list({ name, record }, cursor, tenant);
      const sessions = page.sessions.map((session) => describe({ ...session, key: splitName(session.key).key }));
      return { sessions, cursor: page.cursor, ...(page.partial && { partial: true }) };
    },
  };
}

/** Without accents, and in upper case because a Greek sigma has two lower cases. */
function forSearch(text: string): string {
  // Most keys are ASCII, and normalising them too would double the time of a search.
  const plain = /[^ -~]/.test(text) ? text.normalize("NFD").replace(/[\u0300-\u036f]/g, "") : text;
  return plain.toUpperCase();
}

/** An operator may give a pin a lifetime of any length, and a date has four digits for its year. */
const LAST_MOMENT = Date.parse("9999-12-31T23:59:59.999Z");

function time(at: number): string {
  return new Date(Math.min(at, LAST_MOMENT)).toISOString();
}
