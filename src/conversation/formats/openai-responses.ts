import { type Block, blocksOf, hasText, type Message, markLastBlock } from "./blocks.ts";
import { type Format, toolsField } from "./format.ts";

const INPUT_ROLES = new Set<unknown>(["user", "developer", "system"]);
const MARKABLE_OUTPUTS = new Set<unknown>(["function_call_output", "custom_tool_call_output"]);

export const openAiResponses: Format = {
  systemOf: ({ input }) => (input as Message[])[0]?.content ?? [],
  // The model's reasoning and calls have no role.
  isModels: (item) => (item.role ? item.role === "assistant" : !isToolResult(item) && !staysLast(item)),
  isToolResult,

  // The turn is a developer's message, which does not pass for a new question in the middle of a tool loop.
  append(history, { update, turn }, { updateRole }) {
    const item = (role: string, text: string): Message[] =>
      text ? [{ role, content: [{ type: "input_text", text }] }] : [];
    const at = history.findLastIndex((last) => !staysLast(last)) + 1;
    history.splice(at, 0, ...item(updateRole, update), ...item("developer", turn));
  },

  // Only input parts take a breakpoint: the model's own messages, reasoning and calls do not.
  mark(history, at, marker) {
    const item = history[at] as Message;
    const field = MARKABLE_OUTPUTS.has(item.type) ? "output" : INPUT_ROLES.has(item.role) ? "content" : undefined;
    if (!field) return undefined;
    const canMark = (part: Block): boolean =>
      hasText(part) || part.type === "input_image" || part.type === "input_file";
    const parts = markLastBlock(blocksOf(item[field] as Message["content"], "input_text"), marker, canMark);
    return parts && { ...item, [field]: parts };
  },

  isTool: (tool) => Boolean(tool.type) && !(tool.function ?? tool.custom ?? tool.input_schema),

  request: ({ fields, system, messages, tools }) => ({
    ...fields,
    input: [{ role: "developer", content: system }, ...messages],
    ...toolsField(tools),
  }),
};

function isToolResult({ type }: Message): boolean {
  return typeof type === "string" && (type.endsWith("_output") || type === "mcp_approval_response");
}

function staysLast({ type }: Message): boolean {
  return type === "compaction_trigger";
}
