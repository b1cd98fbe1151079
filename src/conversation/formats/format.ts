import type { Marker, Placement } from "../../contract/provider-requests.ts";
import type { Definition } from "../../contract/tool-shapes.ts";
import type { Block, Message } from "./blocks.ts";

/** Text that promptgate puts after a history. Either may be empty. */
export interface Addition {
  update: string;
  turn: string;
}

/** The system text without markers. Some servers of the format `openai-chat` take only a string. */
export type System = string | readonly Block[];

/** What a format needs to know of the model. */
export interface Target extends Placement {
  isClaude: boolean;
  takesParts: boolean;
}

export interface Parts {
  /** The reply's `request`, for the fields other than the system text. */
  fields: Block;
  system: System;
  messages: Message[];
  /** Undefined where none came in this format's shape. */
  tools: Block[] | undefined;
}

/** All that differs between the providers' formats. */
export interface Format {
  systemOf(request: Block): System;
  /** Of a system message that opens the history, for formats that take system text only in a field of its own. */
  systemBlocks?(message: Message): readonly Block[];
  isModels(message: Message): boolean;
  isToolResult(message: Message): boolean;
  /** It is the same object if it has no thinking of Claude's, and undefined if it has nothing else. */
  withoutThinking?(message: Message): Message | undefined;
  /** Without what would load one of these tools, which the request no longer defines. */
  withoutReferences?(message: Message, tools: ReadonlySet<unknown>): Message;
  /** Whether the provider accepts text where this history ends. Where this is absent, it always does. */
  takesText?(history: readonly Message[], addition: Addition, target: Target): boolean;
  /** Changes the list `history`, and none of its messages. */
  append(history: Message[], addition: Addition, target: Target): void;
  /** A copy of `history[at]` with a marker on its last block that can take one. Undefined if none can. */
  mark?(history: readonly Message[], at: number, marker: Marker, target: Target): Message | undefined;
  isTool(tool: Definition): boolean;
  request(parts: Parts): Block;
}

/** With no tools left, `tools` is there and undefined, so that it replaces any that the caller put before the spread. */
export function toolsField(tools: Block[] | undefined): Block {
  return tools ? { tools: tools.length > 0 ? tools : undefined } : {};
}
