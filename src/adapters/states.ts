/** Where an adapter keeps the `state` of `prepare` between one model call and the next. */
import { LRUCache } from "lru-cache";
import type { ConversationState } from "../contract/steps.ts";
import type { Gate } from "../contract/types.ts";
import { digestOf } from "../conversation/digest.ts";
import type { Fields } from "./options.ts";

/** A `Map` or a Redis client fits as it is. The values hold prompts and recalled memory, so keep them on the server. */
export interface StateStore {
  get(key: string): string | null | undefined | PromiseLike<string | null | undefined>;
  set(key: string, value: string): unknown;
}

const MOST_CHARACTERS = 64_000_000;

const memories = new WeakMap<Gate, StateStore>();

/** The memory belongs to the gate, so a conversation goes on even if each web request makes a middleware of its own. */
export function memoryOf(gate: Gate): StateStore {
  return memories.getOrInsertComputed(
    gate,
    () =>
      new LRUCache<string, string>({
        maxSize: MOST_CHARACTERS,
        sizeCalculation: (value, key) => key.length + value.length,
      }),
  );
}

/**
 * A heartbeat or a title call on a chat's key has a state of its own, and so leaves the chat's alone. A framework makes
 * some such calls by itself with the chat's own model and fields, and then only the first message tells them apart.
 */
export function stateKey(fields: Fields, firstMessage: unknown): string {
  const { tenant, sessionKey, runKind, role, mode } = fields;
  return `promptgate-state:${JSON.stringify([tenant, sessionKey, runKind, role, mode, digestOf(firstMessage)])}`;
}

/** A value that is damaged counts as none, and the conversation starts afresh. */
export function parseState(text: string | null | undefined): ConversationState | undefined {
  try {
    return text ? JSON.parse(text) : undefined;
  } catch {
    return undefined;
  }
}
