/**
 * Entries as `prepare` reads them, in each provider's shape, and back. An outline is never sent to a provider. It has
 * one block for each part, which points back to where it came from.
 */
import type { ProviderFormat } from "../contract/codes.ts";
import type { Marker } from "../contract/provider-requests.ts";
import type { Entry, Kind, Part, Role } from "./entries.ts";

/** `prepare` carries a symbol's value through, and does not count it as part of the history. */
const FROM = Symbol("from");

type AnyPart = Part<unknown>;
type AnyEntry = Entry<unknown, unknown>;
type Block = Record<string, unknown> & { [FROM]?: { entry: AnyEntry; part: AnyPart } };
type Content = string | Block[];

interface Message {
  role?: string;
  type?: string;
  content?: Content;
  parts?: Content;
  output?: Content;
  [FROM]?: AnyEntry;
}

interface Shape {
  /** A kind that is not listed is one that `prepare` only passes on. */
  blocks: Partial<Record<Kind, (part: AnyPart) => Block>>;
  message(entry: AnyEntry, blocks: Block[]): Message;
}

const userForTool = (role: Role): string => (role === "tool" ? "user" : role);

const SHAPES: Record<ProviderFormat, Shape> = {
  anthropic: {
    blocks: {
      text: ({ text }) => ({ type: "text", text }),
      image: ({ text }) => ({ type: "image", about: text }),
      document: ({ text }) => ({ type: "document", about: text }),
      thinking: ({ text }) => ({ type: "thinking", thinking: text }),
      call: ({ text, id, input, caller }) => ({ type: "tool_use", id, name: text, input, caller }),
      result: ({ text, id }) => ({ type: "tool_result", tool_use_id: id, content: text }),
      "hosted-call": ({ text, id, input }) => ({ type: "server_tool_use", id, name: text, input }),
      "hosted-result": ({ text, id }) => ({ type: "server_tool_result", tool_use_id: id, about: text }),
    },
    message: ({ role }, content) => ({ role: userForTool(role), content }),
  },
  "openai-chat": {
    blocks: {
      text: ({ text }) => ({ type: "text", text }),
      result: ({ text, id }) => ({ type: "text", text, id }),
    },
    // Some servers of this format take only strings, so `prepare` keeps a string a string.
    message: ({ role, parts: [first, second] }, blocks) => ({
      role,
      content: role === "user" && first?.kind === "text" && !second ? first.text : blocks,
    }),
  },
  "openai-responses": {
    blocks: {
      text: ({ text }) => ({ type: "input_text", text }),
      image: ({ text }) => ({ type: "input_image", about: text }),
      document: ({ text }) => ({ type: "input_file", about: text }),
      result: ({ text, id }) => ({ type: "input_text", text, id }),
    },
    message({ role, staysLast }, blocks) {
      if (staysLast) return { type: "compaction_trigger", content: blocks };
      return role === "tool" ? { type: "function_call_output", output: blocks } : { role, content: blocks };
    },
  },
  gemini: {
    blocks: {
      text: ({ text }) => ({ text }),
      result: ({ text, id }) => ({ functionResponse: { id, about: text } }),
    },
    message: ({ role }, parts) => ({ role: role === "assistant" ? "model" : userForTool(role), parts }),
  },
  bedrock: {
    blocks: {
      text: ({ text }) => ({ text }),
      image: ({ text }) => ({ image: { about: text } }),
      document: ({ text }) => ({ document: { about: text } }),
      thinking: ({ text }) => ({ reasoningContent: { about: text } }),
      result: ({ text, id }) => ({ toolResult: { toolUseId: id, about: text } }),
    },
    message: ({ role }, content) => ({ role: userForTool(role), content }),
  },
};

export function outlineOf(format: ProviderFormat, entries: AnyEntry[]): Message[] {
  const shape = SHAPES[format];
  const messages: Message[] = [];
  for (const entry of entries) {
    const blocks = entry.parts.map((part) => {
      const { kind, id, text, input } = part;
      const block: Block = shape.blocks[kind]?.(part) ?? { type: kind, id, about: text, input };
      block[FROM] = { entry, part };
      return block;
    });
    const last = messages.at(-1);
    // Anthropic has the results of parallel calls in one message.
    if (format === "anthropic" && entry.role === "tool" && last?.[FROM]?.role === "tool")
      (last.content as Block[]).push(...blocks);
    else messages.push(Object.assign(shape.message(entry, blocks), { [FROM]: entry }));
  }
  return messages;
}

/** The fields of a prepared request that hold text, in any format. */
export interface Outlined {
  system?: Content;
  config?: { systemInstruction?: Message };
  messages?: Message[];
  input?: Message[];
  contents?: Message[];
}

/** The system text comes first, as one or more entries. */
export function entriesOf<M, P>(request: Outlined): Entry<M, P>[] {
  const system = request.system ?? request.config?.systemInstruction?.parts;
  const messages = request.messages ?? request.input ?? request.contents ?? [];
  const opening = system ? [{ role: "system", content: system }] : [];
  return [...opening, ...messages].flatMap(readMessage) as Entry<M, P>[];
}

/** A provider's message may hold several of a framework's, such as two results and the text after them. */
function readMessage(message: Message): AnyEntry[] {
  const content = message.content ?? message.parts ?? message.output ?? [];
  let origin = message[FROM];
  let entry: AnyEntry = { role: message.role === "user" ? "user" : "system", ...origin, parts: [] };
  const entries = [entry];

  for (const block of typeof content === "string" ? [{ text: content } as Block] : content) {
    const [from, marker] = [block[FROM], markerOn(block)];
    // Bedrock's marker is a block of its own, which follows the one that it marks.
    if (block.cachePoint) {
      entry.parts.push({ ...(entry.parts.pop() as AnyPart), marker });
      continue;
    }
    if (from ? from.entry !== origin : entry.role === "tool") {
      origin = from?.entry;
      entry = { role: "user", ...origin, parts: [] };
      entries.push(entry);
    }
    // A message that was outlined as a string has no block to point back to its one part, which is its first.
    const part = from?.part ?? { ...origin?.parts[entry.parts.length], kind: "text", text: String(block.text) };
    entry.parts.push(marker ? { ...part, marker } : part);
  }
  return entries;
}

function markerOn({ cache_control, prompt_cache_breakpoint, cachePoint }: Block): Marker | undefined {
  if (cache_control) return { cache_control } as Marker;
  if (prompt_cache_breakpoint) return { prompt_cache_breakpoint } as Marker;
  return cachePoint ? ({ cachePoint } as Marker) : undefined;
}
