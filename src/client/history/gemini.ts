import type { ProviderRequests } from "../../contract/provider-requests.ts";
import { type Message, needsTurn, type Prepared } from "./blocks.ts";

/** The SDK takes the system text under `config`, and ignores it anywhere else. */
export function gemini(
  config: ProviderRequests["gemini"],
  turn: string,
  history: readonly Message[],
): Prepared<object, Message> {
  const contents = withTurn(history, turn);
  return { request: { config: { ...config }, contents }, history: [...contents] };
}

/** Vertex refuses text after a function's response in the same content. */
function withTurn(history: readonly Message[], turn: string): Message[] {
  if (!needsTurn(turn, history)) return [...history];
  const last = history.at(-1);
  return last?.parts && last.role !== "model" && !last.parts.some((part) => part.functionResponse)
    ? history.with(-1, { ...last, parts: [...last.parts, { text: turn }] })
    : [...history, { role: "user", parts: [{ text: turn }] }];
}
