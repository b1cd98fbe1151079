/** The types of `prepare` and `prepareRequest`. They give back messages and tools in the caller's own SDK types. */
import type { ProviderFormat } from "./codes.ts";
import type { ProviderRequests } from "./provider-requests.ts";
import type { BuildReply } from "./replies.ts";
import type { BuildRequest } from "./requests.ts";

type Content = string | object[] | null;

/** What an item of a history must at least be. */
export interface HistoryItems {
  anthropic: { role: "user" | "assistant" | "system"; content?: Content };
  "openai-chat": { role: string; content?: Content };
  "openai-responses": { role?: string; type?: string | null; content?: Content };
  gemini: { role?: string; parts?: object[] };
  bedrock: { role: string | undefined; content: object[] | undefined };
}

/** The messages that promptgate adds, where the history has none to join. */
export interface AddedItems {
  anthropic: { role: "user"; content: { type: "text"; text: string }[] };
  "openai-chat": { role: "user"; content: string };
  "openai-responses": { role: "developer"; content: { type: "input_text"; text: string }[] };
  gemini: { role: "user"; parts: { text: string }[] };
  bedrock: { role: "user"; content: { text: string }[] };
}

type WithList<Fields, List extends string, Item> = Omit<Fields, List> &
  Record<List, (Item | (Fields extends Record<List, (infer Own)[]> ? Own : never))[]>;

/** Bare names give no definitions. */
type IfDefined<Tool, Fields> = [Tool] extends [never] ? unknown : Fields;

/** The fields to spread into the SDK's call. */
export type SdkFields<F extends ProviderFormat, Item, Tool = never> = F extends "gemini"
  ? { config: ProviderRequests[F] & IfDefined<Tool, { tools?: Tool[] }>; contents: (Item | AddedItems[F])[] }
  : WithList<ProviderRequests[F], F extends "openai-responses" ? "input" : "messages", Item | AddedItems[F]> &
      IfDefined<Tool, F extends "bedrock" ? { toolConfig?: { tools: Tool[] } } : { tools?: Tool[] }>;

/** `prepare` fills in `after` itself. */
export type PrepareRequest<F extends ProviderFormat = ProviderFormat, Tool = string | object> = Omit<
  BuildRequest,
  "format" | "tools" | "after" | "known"
> & { format: F; tools?: readonly Tool[] | null };

/** Plain JSON, to keep with the conversation. It holds private text, so keep it on the server. */
export interface ConversationState {
  readonly version: number;
}

export interface Step<F extends ProviderFormat = ProviderFormat, Item = object, Tool = never> {
  request: SdkFields<F, Item, Exclude<Tool, string>>;
  /** `stale` is true where the service is down, and the step rests on `state`. */
  reply: BuildReply<F> & { stale?: boolean };
  /** Pass it to the conversation's next call. */
  state: ConversationState;
}

export type Prepare = <
  F extends ProviderFormat,
  const Item extends HistoryItems[F] = never,
  Tool extends string | object = never,
>(
  request: PrepareRequest<F, Tool>,
  messages: readonly Item[],
  state?: ConversationState | null,
) => Promise<Step<F, Item, Tool>>;
