/** What the formats' histories have in common. No message or block is ever changed: it is copied. */
import type { Marker } from "../../contract/provider-requests.ts";

/** Few of a block's fields are read, and the rest are carried over as they are. */
export type Block = Record<string, unknown>;

export interface Message extends Block {
  role?: string;
  content?: string | readonly Block[] | null;
  /** Gemini's name for the content. */
  parts?: readonly Block[];
}

/** A string is short for one text block. */
export function blocksOf(content: Message["content"], type = "text"): readonly Block[] {
  return typeof content === "string" ? [{ type, text: content }] : (content ?? []);
}

export function hasText(block: Block): boolean {
  return typeof block.text === "string" && block.text.trim() !== "";
}

/** In Bedrock's format a marker is a block of its own, and in the others a field. */
export function marked(block: Block, marker: Marker | null): Block[] {
  if (!marker) return [block];
  return "cachePoint" in marker ? [block, structuredClone(marker)] : [{ ...block, ...structuredClone(marker) }];
}

/** Marks the last block that can take a marker. Undefined if none can. */
export function markLastBlock(
  blocks: readonly Block[],
  marker: Marker,
  canMark: (block: Block) => unknown,
): Block[] | undefined {
  const at = blocks.findLastIndex(canMark);
  return at === -1 ? undefined : blocks.toSpliced(at, 1, ...marked(blocks[at] as Block, marker));
}

/** Where blocks hold other blocks. A tool's `input` is the model's own data, and is never searched. */
const HOLDERS = ["content", "output", "source"];

/** It is the same object if it has no marker. */
export function withoutMarkers<T extends Block>(block: T): T {
  if (typeof block !== "object" || block === null) return block;
  let bare: Block = block;
  if (block.cache_control !== undefined || block.prompt_cache_breakpoint !== undefined) {
    const { cache_control, prompt_cache_breakpoint, ...rest } = block;
    bare = rest;
  }
  for (const holder of HOLDERS) {
    const held = bare[holder] as Block | Block[];
    const kept = Array.isArray(held) ? listWithoutMarkers(held) : holder === "source" ? withoutMarkers(held) : held;
    if (kept !== held) bare = { ...bare, [holder]: kept };
  }
  return bare as T;
}

export function listWithoutMarkers(blocks: readonly Block[]): readonly Block[] {
  if (blocks.every((block) => !block?.cachePoint && withoutMarkers(block) === block)) return blocks;
  return blocks.filter((block) => !block?.cachePoint).map(withoutMarkers);
}

/** It is the same object if no block is left out, and undefined if all are. */
export function withoutBlocks(message: Message, isLeftOut: (block: Block) => unknown): Message | undefined {
  if (!Array.isArray(message.content) || !message.content.some(isLeftOut)) return message;
  const content = message.content.filter((block) => !isLeftOut(block));
  return content.length > 0 ? { ...message, content } : undefined;
}

/** Adds blocks to the user's last message, or starts one. A closing system message stays last. */
export function addToUser(history: Message[], blocks: Block[]): void {
  if (blocks.length === 0) return;
  const at = history.findLastIndex(({ role }) => role !== "system");
  const last = history[at];
  if (last?.role === "user") history[at] = { ...last, content: [...blocksOf(last.content), ...blocks] };
  else history.splice(at + 1, 0, { role: "user", content: blocks });
}
