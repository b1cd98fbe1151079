import type { ProviderRequests } from "../../contract/provider-requests.ts";
import { type Block, blocksOf, hasText, type Message, markLast, needsTurn, type Prepared } from "./blocks.ts";

export function bedrock(
  { system }: ProviderRequests["bedrock"],
  turn: string,
  history: readonly Message[],
  isClaude: boolean,
): Prepared<object, Message> {
  const point = system.find((block) => "cachePoint" in block);
  const marked = point ? withPoint(history, point, isClaude) : history;
  return { request: { system, messages: withTurn(marked, turn) }, history: withTurn(history, turn) };
}

/** A point after reasoning or a document fails the call. Only Claude is known to take one after a tool's result. */
function withPoint(history: readonly Message[], point: Block, isClaude: boolean): Message[] {
  const bare = history.flatMap((message) => {
    const content = blocksOf(message.content).filter((block) => !block.cachePoint);
    return content.length > 0 ? { ...message, content } : [];
  });
  const marked = markLast(bare, (message) => {
    const at = message.content.findLastIndex(
      (block) => hasText(block) || (isClaude && (block.toolResult || block.image)),
    );
    return at === -1
      ? undefined
      : { ...message, content: message.content.toSpliced(at + 1, 0, structuredClone(point)) };
  });
  return marked ?? bare;
}

/** Roles must alternate, so the turn joins a user's message where that is the last. */
function withTurn(history: readonly Message[], turn: string): Message[] {
  if (!needsTurn(turn, history)) return [...history];
  const last = history.at(-1);
  return last?.role === "user"
    ? history.with(-1, { ...last, content: [...blocksOf(last.content), { text: turn }] })
    : [...history, { role: "user", content: [{ text: turn }] }];
}
