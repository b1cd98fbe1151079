import { addToUser, type Block, blocksOf, hasText, type Message, markLastBlock, withoutBlocks } from "./blocks.ts";
import type { Format } from "./format.ts";

export const bedrock: Format = {
  systemOf: ({ system }) => system as Block[],
  systemBlocks: ({ content }) => blocksOf(content),
  isModels: ({ role }) => role === "assistant",
  isToolResult,
  withoutThinking: (message) => withoutBlocks(message, (block) => block.reasoningContent),

  // Llama and Mistral refuse text beside a tool's result. Only Claude is known to take it.
  takesText: (history, _addition, { isClaude }) =>
    isClaude || !isToolResult(history.findLast(({ role }) => role !== "system") ?? {}),

  append(history, { update, turn }) {
    const blocks = [update, turn].filter(Boolean).map((text) => ({ text }));
    addToUser(history, blocks);
  },

  // A point after reasoning or a document fails the call. Only Claude is known to take one after a tool's result.
  mark(history, at, marker, { isClaude }) {
    const message = history[at] as Message;
    const canMark = (block: Block): unknown => hasText(block) || (isClaude && (block.toolResult || block.image));
    const content = message.role === "system" ? undefined : markLastBlock(blocksOf(message.content), marker, canMark);
    return content && { ...message, content };
  },

  isTool: (tool) => Boolean(tool.toolSpec ?? tool.systemTool),

  request({ system, messages, tools }) {
    if (tools?.length === 0) return { system, messages: alternating(messages.map(callsAsText)), toolConfig: undefined };
    return { system, messages: alternating(messages), ...(tools && { toolConfig: { tools } }) };
  },
};

function isToolResult({ content }: Message): boolean {
  return blocksOf(content).some((block) => block.toolResult);
}

/** Roles must alternate, also where a message held only thinking or a marker and is gone. */
function alternating(messages: readonly Message[]): Message[] {
  const joined: Message[] = [];
  for (const message of messages.filter(({ content }) => content?.length !== 0)) {
    const last = joined.at(-1);
    if (!last || last.role !== message.role) joined.push(message);
    else joined[joined.length - 1] = { ...last, content: [...blocksOf(last.content), ...blocksOf(message.content)] };
  }
  return joined;
}

/** Bedrock refuses earlier calls and their results in a request that has no tools. */
function callsAsText(message: Message): Message {
  const asText = (block: Block): Block => (block.toolUse || block.toolResult ? { text: JSON.stringify(block) } : block);
  return { ...message, content: blocksOf(message.content).map(asText) };
}
