/** What `prepare` remembers of a conversation between calls, and how much of it still holds for a history. */
import type { ProviderFormat } from "../contract/codes.ts";
import type { BuildReply } from "../contract/replies.ts";
import type { ConversationState } from "../contract/steps.ts";
import { digestOf, mix } from "./digest.ts";
import type { Message } from "./formats/blocks.ts";
import type { Format, System } from "./formats/format.ts";
import type { PlacedAddition } from "./layout.ts";

const VERSION = 1;

/** A request that was prepared. It counts only once a message of the model's follows it. */
export interface Checkpoint {
  /** How many of the caller's messages it had, and their digest. */
  length: number;
  digest: number;
  /** Of the last reply whose text it had. */
  receipt: string;
  /** How many of the state's additions it had. */
  additions: number;
  /** A digest of each turn section that its run has been given, by the section's id. */
  said: Record<string, number>;
}

/** The client's last good reply, for an outage. It has no system text. */
export interface Fallback {
  signature: number;
  now: string;
  after: string;
  reply: BuildReply<ProviderFormat>;
}

export interface State {
  system: System;
  /** Apart from the checksum of the rest, so that the long text is read once a call and not twice. */
  systemDigest: number;
  additions: PlacedAddition[];
  /** Thinking in the messages before this index was signed for other text, and is left out. */
  thinkingFrom: number;
  /** The latest first: the last request, the one that it went on from, and the last before the user's last message. */
  checkpoints: Checkpoint[];
  fallback?: Fallback;
}

export function sealState(state: State, format: ProviderFormat): ConversationState {
  const sealed = { version: VERSION, format, ...state };
  return Object.assign(sealed, { checksum: digestOf({ ...sealed, system: null }) });
}

/** Undefined for one that is damaged, or of another version or format. */
export function openState(given: unknown, format: ProviderFormat): State | undefined {
  const { checksum, ...state } = (given ?? {}) as State & Record<string, unknown>;
  if (state.version !== VERSION || state.format !== format) return undefined;
  return checksum === digestOf({ ...state, system: null }) && state.systemDigest === digestOf(state.system)
    ? state
    : undefined;
}

export interface HistoryFacts {
  /** At each index, the digest of that many messages. */
  digests: number[];
  characters: number;
}

export function readHistory(messages: readonly Message[]): HistoryFacts {
  const size = { characters: 0 };
  const digests = [0];
  for (const message of messages) digests.push(mix(digests.at(-1) ?? 0, digestOf(message, size)));
  return { digests, characters: size.characters };
}

/** The latest request that this history extends and that the model has answered. */
export function lastAnswered(
  { checkpoints }: State,
  format: Format,
  messages: readonly Message[],
  { digests }: HistoryFacts,
): Checkpoint | undefined {
  const isRetry = checkpoints[0]?.digest === digests.at(-1);
  return checkpoints.find(({ length, digest }, age) => {
    const since = messages.slice(length);
    if (digests[length] !== digest || !since[0] || !format.isModels(since[0])) return false;
    // The last request had this very history, and went on from this one.
    if (isRetry && age === 1) return true;
    const endOfAnswer = since.findIndex((message) => !format.isModels(message));
    const laterAnswers = endOfAnswer === -1 ? [] : since.slice(endOfAnswer).filter(format.isModels);
    // After an older request they mean an edit. After the last one, their thinking may be signed for text that is not here.
    const hasThinking = (message: Message): boolean =>
      format.withoutThinking !== undefined && format.withoutThinking(message) !== message;
    return age === 0 ? !laterAnswers.some(hasThinking) : laterAnswers.length === 0;
  });
}
