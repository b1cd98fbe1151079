import { addToUser, type Block, blocksOf, hasText, type Message, markLastBlock, withoutBlocks } from "./blocks.ts";
import { type Format, toolsField } from "./format.ts";

/** A marker on a thinking block or a blank text fails the call. */
const MARKABLE = new Set<unknown>(["image", "document", "search_result", "tool_use", "tool_result"]);
const SERVER_CALLS = new Set<unknown>(["server_tool_use", "mcp_tool_use"]);

export function isThinking({ type }: Block): boolean {
  return type === "thinking" || type === "redacted_thinking";
}

export const anthropic: Format = {
  systemOf: ({ system }) => system as Block[],
  systemBlocks: ({ content }) => blocksOf(content),
  isModels: ({ role }) => role === "assistant",
  isToolResult,
  withoutThinking: (message) => withoutBlocks(message, isThinking),

  withoutReferences: (message, tools) =>
    Array.isArray(message.content)
      ? { ...message, content: message.content.map((block) => resultWithout(block, tools)) }
      : message,

  takesText(history, { update, turn }, { updateRole }) {
    const at = history.findLastIndex(({ role }) => role !== "system");
    if (isPending(history, at)) return false;
    // A system message must follow a user's.
    return !update || updateRole === "user" || turn !== "" || history[at]?.role === "user";
  },

  append(history, { update, turn }, { updateRole }) {
    const blocks = (...texts: string[]): Block[] => texts.filter(Boolean).map((text) => ({ type: "text", text }));
    addToUser(history, updateRole === "user" ? blocks(update, turn) : blocks(turn));
    if (!update || updateRole === "user") return;
    // Two system messages in a row are refused.
    const closing = history.at(-1)?.role === "system" ? history.pop() : undefined;
    history.push({ ...closing, role: "system", content: [...blocksOf(closing?.content), ...blocks(update)] });
  },

  mark(history, at, marker) {
    const message = history[at] as Message;
    if (message.role === "system" || isPending(history, at)) return undefined;
    const content = markLastBlock(blocksOf(message.content), marker, (it) => hasText(it) || MARKABLE.has(it.type));
    return content && { ...message, content };
  },

  isTool: (tool) => Boolean(tool.input_schema ?? (tool.type && tool.type !== "function" && tool.type !== "custom")),
  request: ({ system, messages, tools }) => ({ system, messages, ...toolsField(tools) }),
};

function isToolResult({ content }: Message): boolean {
  return blocksOf(content).some(({ type }) => type === "tool_result");
}

/** While a server tool runs, or code that it runs waits for a result, the provider accepts nothing but results. */
function isPending(history: readonly Message[], at: number): boolean {
  const message = history[at];
  const blocks = blocksOf((message && isToolResult(message) ? history[at - 1] : message)?.content);
  return blocks.some(({ type, id, caller }) =>
    SERVER_CALLS.has(type)
      ? !blocks.some((result) => result.tool_use_id === id)
      : type === "tool_use" && caller && (caller as Block).type !== "direct",
  );
}

/** A tool search names its finds in a result of the caller's or of the server's. One that has no definition fails the call. */
function resultWithout(block: Block, tools: ReadonlySet<unknown>): Block {
  const isGone = ({ type, tool_name }: Block): boolean => type === "tool_reference" && tools.has(tool_name);
  const content = block.content as Block | Block[] | undefined;
  if (Array.isArray(content)) {
    const note = (it: Block): Block => ({ type: "text", text: `The tool ${it.tool_name} is not available.` });
    if (!content.some(isGone)) return block;
    // The notes are for a result that would be empty.
    return { ...block, content: content.every(isGone) ? content.map(note) : content.filter((it) => !isGone(it)) };
  }
  const found = content?.tool_references as Block[] | undefined;
  return found ? { ...block, content: { ...content, tool_references: found.filter((it) => !isGone(it)) } } : block;
}
