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

const INPUT_ROLES = new Set<unknown>(["user", "developer", "system"]);
const TOOL_OUTPUTS = new Set<unknown>(["function_call_output", "custom_tool_call_output"]);

export function openAiResponses(
  fields: ProviderRequests["openai-responses"],
  turn: string,
  history: readonly Message[],
): Prepared<object, Message> {
  const marker = fields.input[0]?.content[0]?.prompt_cache_breakpoint;
  const marked = marker ? withBreakpoint(history, marker) : history;
  return {
    request: { ...fields, input: [...fields.input, ...withTurn(marked, turn)] },
    history: withTurn(history, turn),
  };
}

/** Only input parts take a breakpoint: the model's own messages, reasoning and calls do not. */
function withBreakpoint(history: readonly Message[], marker: Block): Message[] {
  const bare = history.map((item) => withoutField(item, "prompt_cache_breakpoint"));
  const marked = markLast(bare, (item) => {
    const field = TOOL_OUTPUTS.has(item.type) ? "output" : INPUT_ROLES.has(item.role) ? "content" : undefined;
    if (!field) return undefined;
    const parts = markLast(blocksOf(item[field] as Message["content"], "input_text"), (part) =>
      hasText(part) || part.type === "input_image" || part.type === "input_file"
        ? { ...part, prompt_cache_breakpoint: { ...marker } }
        : undefined,
    );
    return parts && { ...item, [field]: parts };
  });
  return marked ?? bare;
}

/** A developer message, which does not pass for a new question in the middle of a tool loop. */
function withTurn(history: readonly Message[], turn: string): Message[] {
  if (!needsTurn(turn, history)) return [...history];
  return [...history, { role: "developer", content: [{ type: "input_text", text: turn }] }];
}
