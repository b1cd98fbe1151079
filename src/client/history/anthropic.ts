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

/** A marker on a thinking block or a blank text fails the call. */
const MARKABLE = new Set<unknown>(["image", "document", "search_result", "tool_use", "tool_result"]);

export function anthropic(
  { system }: ProviderRequests["anthropic"],
  turn: string,
  history: readonly Message[],
): Prepared<object, Message> {
  const marker = system[0]?.cache_control;
  const marked = marker ? withMarker(history, marker) : history;
  return { request: { system, messages: withTurn(marked, turn) }, history: withTurn(history, turn) };
}

function withMarker(history: readonly Message[], marker: Block): Message[] {
  const bare = history.map((message) => withoutField(message, "cache_control"));
  const marked = markLast(bare, (message) => {
    const content = markLast(blocksOf(message.content), (block) =>
      hasText(block) || MARKABLE.has(block.type) ? { ...block, cache_control: { ...marker } } : undefined,
    );
    return content && message.role !== "system" ? { ...message, content } : undefined;
  });
  return marked ?? bare;
}

/** Tool results must come first in their message, and a system message must stay after the user's. */
function withTurn(history: readonly Message[], turn: string): Message[] {
  // An answer that paused in a hosted tool is resumed by sending it back as it is.
  const paused = blocksOf(history.at(-1)?.content).at(-1)?.type === "server_tool_use";
  if (paused || !needsTurn(turn, history)) return [...history];
  const block = { type: "text", text: turn };
  const at = history.findLastIndex((message) => message.role !== "system");
  const last = history[at];
  return last?.role === "user"
    ? history.with(at, { ...last, content: [...blocksOf(last.content), block] })
    : history.toSpliced(at + 1, 0, { role: "user", content: [block] });
}
