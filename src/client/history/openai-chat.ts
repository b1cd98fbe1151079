import type { ProviderRequests } from "../../contract/provider-requests.ts";
import {
  type Block,
  blocksOf,
  hasText,
  type Message,
  markLast,
  needsTurn,
  type Prepared,
  withoutField,
} from "./blocks.ts";

export function openAiChat(
  fields: ProviderRequests["openai-chat"],
  turn: string,
  history: readonly Message[],
): Prepared<object, Message> {
  const system = fields.messages[0]?.content;
  const plain = typeof system === "string";
  const part: Block = blocksOf(system)[0] ?? {};
  const field = ["prompt_cache_breakpoint", "cache_control"].find((name) => part[name]);
  const marked = field ? withMarker(history, field, part[field] as Block) : history;
  return {
    request: { ...fields, messages: [...fields.messages, ...withTurn(marked, turn, plain)] },
    history: withTurn(history, turn, plain),
  };
}

function withMarker(history: readonly Message[], field: string, marker: Block): Message[] {
  const bare = history.map((message) => withoutField(message, field));
  const marked = markLast(bare, (message) => {
    if (message.role !== "user" && message.role !== "tool") return undefined;
    const content = markLast(blocksOf(message.content), (part) =>
      part.type !== "text" || hasText(part) ? { ...part, [field]: { ...marker } } : undefined,
    );
    return content && { ...message, content };
  });
  return marked ?? bare;
}

/** Many servers of this format take neither a late system message nor two user messages in a row, and some no parts. */
function withTurn(history: readonly Message[], turn: string, plain: boolean): Message[] {
  if (!needsTurn(turn, history)) return [...history];
  const last = history.at(-1);
  if (last?.role !== "user") return [...history, { role: "user", content: turn }];
  const content =
    plain && typeof last.content === "string"
      ? `${last.content}\n\n${turn}`
      : [...blocksOf(last.content), { type: "text", text: turn }];
  return history.with(-1, { ...last, content });
}
