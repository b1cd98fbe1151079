/** The AI SDK's messages as entries, and back. */
import type { ProviderFormat } from "../../contract/codes.ts";
import { describe, type Entry, joinTexts, type Part } from "../entries.ts";
import { marked, unmarked, type WithOptions } from "./providers.ts";
import type { ContentPart, Message, ToolOutput } from "./types.ts";

export function entryOf(given: Message): Entry<Message, ContentPart> {
  const source = unmarked(given);
  if (source.role !== "system")
    return { role: source.role, source, parts: source.content.map((part) => partOf(unmarked(part), source.role)) };
  // One with no text is there for its options, such as a change of effort.
  const isSetting = source.content === "" && source.providerOptions !== undefined;
  const text = isSetting ? describe(source.providerOptions) : source.content;
  return { role: "system", source, parts: [{ kind: isSetting ? "other" : "text", text }] };
}

function partOf(source: ContentPart, role: Message["role"]): Part<ContentPart> {
  switch (source.type) {
    case "text":
      return { kind: "text", text: source.text, source };
    case "reasoning":
      return { kind: "thinking", text: source.text, source };
    case "file":
      return { kind: source.mediaType.startsWith("image") ? "image" : "document", text: describe(source.data), source };
    case "tool-call":
      return {
        kind: source.providerExecuted ? "hosted-call" : "call",
        text: source.toolName,
        input: source.input,
        id: source.toolCallId,
        caller: source.providerOptions?.anthropic?.caller,
        source,
      };
    case "tool-result":
      return {
        kind: role === "tool" ? "result" : "hosted-result",
        text: textOf(source.output),
        id: source.toolCallId,
        source: { ...source, output: unmarkedOutput(source.output) },
      };
    default:
      return { kind: "other", text: source.type, source };
  }
}

function textOf(output: ToolOutput): string {
  if (output.type === "execution-denied") return output.reason ?? output.type;
  if (output.type !== "content") return typeof output.value === "string" ? output.value : JSON.stringify(output.value);
  return output.value.map((item) => (item.type === "text" ? item.text : describe("data" in item && item.data))).join();
}

function unmarkedOutput(output: ToolOutput): ToolOutput {
  return output.type === "content" ? { ...output, value: output.value.map(unmarked) } : unmarked(output);
}

export function messageOf({ role, source, parts }: Entry<Message, ContentPart>, format: ProviderFormat): Message {
  if (role === "system") {
    const message: Message = { ...source, role, content: joinTexts(parts) };
    return marked(message, parts.findLast(({ marker }) => marker)?.marker, format);
  }
  const message = {
    providerOptions: source?.providerOptions,
    role,
    content: parts.map((part) => contentOf(part, format)),
  };
  const lostThinking = source?.role === "assistant" && parts.length < source.content.length;
  if (!lostThinking) return message as Message;
  return { ...withoutThinking(message), content: message.content.map(withoutThinking) } as Message;
}

/** OpenRouter's provider keeps a copy of the signed thinking on the message and on its calls. */
function withoutThinking(holder: WithOptions): WithOptions {
  const { openrouter, ...others } = holder.providerOptions ?? {};
  if (!openrouter) return holder;
  return { ...holder, providerOptions: { ...others, openrouter: { ...openrouter, reasoning_details: undefined } } };
}

function contentOf({ kind, text, source, marker }: Part<ContentPart>, format: ProviderFormat): WithOptions {
  const part = (kind === "text" ? { ...source, type: "text", text } : source) as ContentPart;
  // For OpenAI, a result that is a list takes its marker on an item of the list.
  if (marker && "prompt_cache_breakpoint" in marker && part.type === "tool-result" && part.output.type === "content") {
    const value = part.output.value.map((item, at, all) =>
      at === all.length - 1 ? marked(item, marker, format) : item,
    );
    return { ...part, output: { ...part.output, value } } as ContentPart;
  }
  return marked(part, marker, format);
}
