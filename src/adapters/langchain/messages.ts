/** LangChain's messages as entries, and back. The agent's own messages are copied, and never changed. */
import { AIMessage, type BaseMessage, HumanMessage, SystemMessage, ToolMessage } from "@langchain/core/messages";
import type { ProviderFormat } from "../../contract/codes.ts";
import type { Marker } from "../../contract/provider-requests.ts";
import { describe, type Entry, type Kind, type Part, type Role, withoutMarkers } from "../entries.ts";

export type Block = Record<string, unknown>;
type Content = string | Block[];
type Message = Entry<BaseMessage, Block>;

/** By a message's type, or by the role of a `ChatMessage`. */
const ROLES: Record<string, Role> = {
  system: "system",
  developer: "system",
  ai: "assistant",
  assistant: "assistant",
  tool: "tool",
};

/** By a block's type, which is LangChain's own or a provider's. */
const KINDS: Record<string, Kind> = {
  image: "image",
  image_url: "image",
  file: "document",
  document: "document",
  thinking: "thinking",
  redacted_thinking: "thinking",
  reasoning: "thinking",
  reasoning_content: "thinking",
  server_tool_use: "hosted-call",
  server_tool_call: "hosted-call",
  mcp_tool_use: "hosted-call",
};

function unmarked(content: BaseMessage["content"]): Content {
  if (typeof content === "string") return content;
  return (content as Block[])
    .filter((block) => !block.cachePoint)
    .map((block) => withoutMarkers(block.extras ? { ...block, extras: withoutMarkers(block.extras) } : block));
}

const blocksOf = (content: Content): Block[] =>
  typeof content !== "string" ? content : content === "" ? [] : [{ type: "text", text: content }];

export function entryOf(source: BaseMessage): Message {
  const role = ROLES[(source as { role?: string }).role ?? source.type] ?? "user";
  const blocks = blocksOf(unmarked(source.content));
  const parts = blocks.map(partOf);
  if (ToolMessage.isInstance(source))
    return {
      role,
      source,
      parts: [{ kind: "result", text: parts.map(({ text }) => text).join(), id: source.tool_call_id }],
    };
  // A call is a field of its message. With Anthropic it is a block of the content as well.
  for (const { id, name, args } of (AIMessage.isInstance(source) && source.tool_calls) || []) {
    const caller = blocks.find((block) => block.id === id)?.caller;
    parts.push({ kind: "call", text: name, input: args, id, caller });
  }
  return { role, source, parts };
}

function partOf(source: Block): Part<Block> {
  if (source.type === "text") return { kind: "text", text: String(source.text), source };
  // Anthropic's blocks that LangChain has no type for may come wrapped.
  const { type, id, tool_use_id, toolCallId } = (source.type === "non_standard" ? source.value : source) as Block;
  const answered = (tool_use_id ?? toolCallId) as string | undefined;
  const kind = KINDS[String(type)] ?? (answered ? (type === "tool_result" ? "result" : "hosted-result") : "other");
  return { kind, text: describe(source), id: answered ?? (id as string | undefined), source };
}

export function systemMessageOf(parts: Part<Block>[]): SystemMessage {
  return new SystemMessage({ content: contentOf(parts) as BaseMessage["content"] });
}

/** `lastMarker` is a marker that Anthropic must be asked to place itself, at the end of the request. */
export function messagesOf(
  history: Message[],
  format: ProviderFormat,
): { messages: BaseMessage[]; lastMarker?: Marker } {
  const messages: BaseMessage[] = [];
  let lastMarker: Marker | undefined;
  for (const { role, source, parts } of history) {
    const previous = messages.at(-1);
    if (ToolMessage.isInstance(source)) {
      const [result, marker] = [withContent(source, unmarked(source.content)), parts[0]?.marker];
      const marked = marker && markedResult(result, marker, format);
      if (marker && !marked && format === "anthropic") lastMarker = marker;
      messages.push(marked ?? result);
    } else if (source) {
      messages.push(withContent(source, contentOf(parts, source.content)));
    } else if (format === "bedrock" && ToolMessage.isInstance(previous)) {
      // Bedrock's roles must alternate, and LangChain sends a user's message apart from the results before it.
      const content = [...blocksOf(previous.content as Content), ...blocksOf(contentOf(parts))];
      messages.splice(-1, 1, withContent(previous, content));
    } else {
      const content = contentOf(parts) as BaseMessage["content"];
      messages.push(role === "system" ? new SystemMessage({ content }) : new HumanMessage({ content }));
    }
  }
  return { messages, lastMarker };
}

/** A string stays a string where it can, since some providers take nothing else. */
function contentOf(parts: Part<Block>[], original: BaseMessage["content"] = ""): Content {
  const said = parts.filter(({ kind }) => kind !== "call");
  const [first, second] = said;
  if (typeof original === "string" && !second && !first?.marker) return first?.text ?? "";
  return said.flatMap(({ kind, text, source, marker }) =>
    withMarker(kind === "text" ? { ...source, type: "text", text } : (source as Block), marker),
  );
}

function withMarker(block: Block, marker: Marker | undefined): Block[] {
  if (!marker) return [block];
  return "cachePoint" in marker ? [block, marker] : [{ ...block, ...marker }];
}

/** Undefined where LangChain has no way to send this result with a marker and otherwise unchanged. */
function markedResult(result: ToolMessage, marker: Marker, format: ProviderFormat): BaseMessage | undefined {
  const content = result.content as Content;
  const blocks = blocksOf(content);
  if (format === "bedrock") return blocks.length > 0 ? withContent(result, [...blocks, marker]) : undefined;
  if (format === "openai-chat") return withContent(result, blocks.with(-1, { ...blocks.at(-1), ...marker }));
  const { type, customTool } = result.additional_kwargs;
  if (typeof content !== "string" || type || customTool) return undefined;
  if (format === "openai-responses") return withContent(result, [{ type: "input_text", text: content, ...marker }]);
  // Anthropic wants the marker on the result's block, which LangChain makes itself for a ToolMessage.
  return new HumanMessage({ content: [{ type: "tool_result", content, tool_use_id: result.tool_call_id, ...marker }] });
}

function withContent<M extends BaseMessage>(message: M, content: Content): M {
  if (content === message.content) return message;
  return Object.assign(Object.create(Object.getPrototypeOf(message)), message, { content });
}
