import { isThinking } from "./anthropic.ts";
import { blocksOf, hasText, type Message, markLastBlock, withoutBlocks } from "./blocks.ts";
import { type Format, type System, type Target, toolsField } from "./format.ts";

export const openAiChat: Format = {
  systemOf: ({ messages }) => (messages as Message[])[0]?.content ?? [],
  isModels: ({ role }) => role === "assistant",
  isToolResult,

  // OpenRouter and LiteLLM carry Claude's thinking in these two fields.
  withoutThinking(message) {
    const { reasoning_details, thinking_blocks, ...rest } = message;
    const bare = reasoning_details || thinking_blocks ? rest : message;
    return withoutBlocks(bare, isThinking) ?? (bare.tool_calls ? { ...bare, content: null } : undefined);
  },

  takesText: (history, _addition, { userAfterTool }) => userAfterTool || !isToolResult(history.at(-1) ?? {}),

  append(history, { update, turn }, target) {
    const { updateRole } = target;
    if (update && updateRole === "user") addAsUser(history, update, target);
    if (turn) addAsUser(history, turn, target);
    if (update && updateRole !== "user") history.push({ role: updateRole, content: update });
  },

  mark(history, at, marker) {
    const message = history[at] as Message;
    if (message.role !== "user" && message.role !== "tool") return undefined;
    const content = markLastBlock(blocksOf(message.content), marker, (part) => part.type !== "text" || hasText(part));
    return content && { ...message, content };
  },

  isTool: (tool) => Boolean(tool.function ?? tool.custom),

  request: ({ fields, system, messages, tools }) => ({
    ...fields,
    messages: withSystem(system, messages),
    ...toolsField(tools),
  }),
};

/** A server that takes system text only as a string may take only one system message, so the caller's joins ours. */
function withSystem(system: System, messages: Message[]): Message[] {
  if (typeof system !== "string") return [{ role: "system", content: system }, ...messages];
  const end = messages.findIndex(({ role }) => role !== "system");
  const own = end === -1 ? messages : messages.slice(0, end);
  const texts = own.flatMap(({ content }) => blocksOf(content).filter(hasText)).map(({ text }) => text);
  return [{ role: "system", content: [system, ...texts].join("\n\n") }, ...messages.slice(own.length)];
}

function isToolResult({ role }: Message): boolean {
  return role === "tool" || role === "function";
}

/** Many servers of this format take neither a late system message nor two user messages in a row, and some no parts. */
function addAsUser(history: Message[], text: string, { takesParts }: Target): void {
  const last = history.at(-1);
  if (last?.role !== "user") {
    history.push({ role: "user", content: text });
    return;
  }
  const content =
    !takesParts && typeof last.content === "string"
      ? `${last.content}\n\n${text}`
      : [...blocksOf(last.content), { type: "text", text }];
  history[history.length - 1] = { ...last, content };
}
