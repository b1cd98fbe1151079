import type { ProviderFormat } from "../contract/codes.ts";
import type { ProviderRequests } from "../contract/provider-requests.ts";
import { anthropic } from "./history/anthropic.ts";
import { bedrock } from "./history/bedrock.ts";
import type { Message, Prepared } from "./history/blocks.ts";
import { gemini } from "./history/gemini.ts";
import { openAiChat } from "./history/openai-chat.ts";
import { openAiResponses } from "./history/openai-responses.ts";

export type { Prepared };

/** What the helper reads of a reply, from the client or the library. */
interface Reply<F extends ProviderFormat> {
  request: ProviderRequests[F];
  turn: string;
  variant: string;
}

/** The message that holds the turn where the history has none to join. */
interface Turns {
  anthropic: { role: "user"; content: { type: "text"; text: string }[] };
  "openai-chat": { role: "user"; content: string };
  "openai-responses": { role: "developer"; content: { type: "input_text"; text: string }[] };
  gemini: { role: "user"; parts: { text: string }[] };
  bedrock: { role: "user"; content: { text: string }[] };
}

type Content = string | object[] | null;

/** The reply's fields, with items of the caller's own type in the list that the provider calls `List`. */
type InList<F extends ProviderFormat, List extends string, Item> = Prepared<
  Omit<ProviderRequests[F], List> &
    Record<List, (Item | Turns[F] | (ProviderRequests[F] extends Record<List, (infer Own)[]> ? Own : never))[]>,
  Item | Turns[F]
>;

/**
 * Puts a reply and a history together: the system text, the history with a cache marker on its last block that can
 * take one, then the turn. Markers that the history had give way to that one, so a request has at most three of the
 * four allowed. The history that is passed in is never changed.
 *
 * Go on from the `history` that comes back. Newer Claude models refuse a thinking block if anything before it has
 * changed, and that includes a turn that is no longer there.
 */
export function prepareRequest<const Item extends { role: "user" | "assistant" | "system"; content?: Content } = never>(
  reply: Reply<"anthropic">,
  history: readonly Item[],
): InList<"anthropic", "messages", Item>;
export function prepareRequest<const Item extends { role: string; content?: Content } = never>(
  reply: Reply<"openai-chat">,
  history: readonly Item[],
): InList<"openai-chat", "messages", Item>;
export function prepareRequest<const Item extends { role?: string; type?: string | null; content?: Content } = never>(
  reply: Reply<"openai-responses">,
  history: readonly Item[],
): InList<"openai-responses", "input", Item>;
export function prepareRequest<const Item extends { role?: string; parts?: object[] } = never>(
  reply: Reply<"gemini">,
  history: readonly Item[],
): Prepared<{ config: ProviderRequests["gemini"]; contents: (Item | Turns["gemini"])[] }, Item | Turns["gemini"]>;
export function prepareRequest<const Item extends { role: string | undefined; content: object[] | undefined } = never>(
  reply: Reply<"bedrock">,
  history: readonly Item[],
): InList<"bedrock", "messages", Item>;
export function prepareRequest(reply: Reply<ProviderFormat>, items: readonly object[]): Prepared<object, object> {
  const { request, turn, variant } = reply;
  const history = items as readonly Message[];
  if (!request) throw new TypeError('prepareRequest needs a reply in a provider\'s format, not "parts" or "text".');
  if ("messages" in request) return openAiChat(request, turn, history);
  if ("input" in request) return openAiResponses(request, turn, history);
  if ("systemInstruction" in request) return gemini(request, turn, history);
  return isAnthropic(request)
    ? anthropic(request, turn, history)
    : bedrock(request, turn, history, variant.startsWith("claude"));
}

/** Both have `system`, and only Anthropic's blocks have a type. */
function isAnthropic(request: ProviderRequests["anthropic" | "bedrock"]): request is ProviderRequests["anthropic"] {
  return request.system.some((block) => "type" in block);
}
