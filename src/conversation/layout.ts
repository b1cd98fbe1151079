/** Lays out one request: the system text, the history with promptgate's additions at their places, and the markers. */
import type { Placement } from "../contract/provider-requests.ts";
import { type Block, blocksOf, hasText, listWithoutMarkers, type Message, marked } from "./formats/blocks.ts";
import type { Addition, Format, System, Target } from "./formats/format.ts";

export interface PlacedAddition extends Addition {
  /** How many of the caller's messages come before it. */
  at: number;
}

export interface Layout {
  fields: Block;
  system: System;
  /** The caller's messages. Those that are left out are undefined, so that the others keep their places. */
  messages: readonly (Message | undefined)[];
  /** In the order of their places. */
  additions: readonly PlacedAddition[];
  /** Goes last, after the history's marker, for a caller who may not send it again. */
  afterMarker?: Addition;
  /** How many messages the last request had. Its marker was there. */
  lastEnd?: number;
  tools?: Block[];
}

/** Claude looks for a cache entry up to 20 blocks before a marker. */
const LOOKBACK = 18;

export function targetOf({ placement, variant }: { placement: Placement; variant: string }, system: System): Target {
  return { ...placement, isClaude: variant.startsWith("claude"), takesParts: typeof system !== "string" };
}

export function systemIn(format: Format, request: object): System {
  const system = format.systemOf(request as Block);
  return typeof system === "string" ? system : listWithoutMarkers(system);
}

/** A request has at most four markers: on the tools, on the prefix, on the rest of the system text, and on the history. */
export function layOut(format: Format, layout: Layout, target: Target): Block {
  const { fields, system, messages, additions, lastEnd, tools } = layout;
  const { markers } = target;
  // After many parallel calls, the last request's entry is out of the new marker's reach. It covers the system text too.
  const marksLastEnd = target.isClaude && lastEnd !== undefined && countBlocks(messages.slice(lastEnd)) >= LOOKBACK;
  const history: Message[] = [];
  const ownSystem: Block[] = [];
  let next = 0;

  for (let at = 0; at <= messages.length; at++) {
    while (additions[next]?.at === at) format.append(history, additions[next++] as Addition, target);
    if (at === messages.length || (marksLastEnd && at === lastEnd)) markEnd(format, history, target);
    const message = messages[at];
    if (!message) continue;
    const opens = history.length === 0 && message.role === "system";
    if (opens && format.systemBlocks) ownSystem.push(...format.systemBlocks(message).filter(hasText));
    else history.push(message);
  }

  if (layout.afterMarker) format.append(history, layout.afterMarker, target);

  if (typeof system === "string") return format.request({ fields, system, messages: history, tools });
  const blocks = [...system, ...ownSystem].flatMap((block, at, all) => {
    const isLast = at === all.length - 1 && !marksLastEnd;
    return marked({ ...block }, at === 0 ? markers.prefix : isLast ? markers.history : null);
  });
  return format.request({ fields, system: blocks, messages: history, tools });
}

function markEnd(format: Format, history: Message[], target: Target): void {
  const marker = target.markers.history;
  if (!marker || !format.mark) return;
  for (let at = history.length - 1; at >= 0; at--) {
    const message = format.mark(history, at, marker, target);
    if (!message) continue;
    history[at] = message;
    return;
  }
}

function countBlocks(messages: Layout["messages"]): number {
  const calls = (message: Message | undefined): number => (message?.tool_calls as unknown[] | undefined)?.length ?? 0;
  return messages.reduce((sum, message) => sum + blocksOf(message?.content).length + calls(message), 0);
}
