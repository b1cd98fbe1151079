import { z } from "zod";
import {
  type Call,
  listOf,
  nameByType,
  REPLY_TEXT,
  type StreamEvent,
  textBlocks,
  textByRole,
  type Wire,
} from "./wire.ts";

const request = z.object({
  model: z.string(),
  stream: z.boolean().nullish(),
  system: textBlocks,
  messages: z.array(z.object({ role: z.string(), content: textBlocks })),
  tools: listOf(z.unknown()),
});

function read(body: unknown): Call {
  const { model, stream, system, messages, tools } = request.parse(body);
  return {
    model,
    stream: stream ?? false,
    tools,
    text: textByRole([{ role: "system", content: system }, ...messages]),
  };
}

const STOP = { stop_reason: "end_turn", stop_sequence: null };

function reply(model: string): object {
  return {
    id: "msg_capture",
    type: "message",
    role: "assistant",
    model,
    content: [{ type: "text", text: REPLY_TEXT }],
    ...STOP,
    usage: { input_tokens: 1, output_tokens: 1 },
  };
}

function events(model: string): StreamEvent[] {
  return [
    { type: "message_start", message: { ...reply(model), content: [], stop_reason: null } },
    { type: "content_block_start", index: 0, content_block: { type: "text", text: "" } },
    { type: "content_block_delta", index: 0, delta: { type: "text_delta", text: REPLY_TEXT } },
    { type: "content_block_stop", index: 0 },
    { type: "message_delta", delta: STOP, usage: { output_tokens: 1 } },
    { type: "message_stop" },
  ].map(nameByType);
}

export const anthropic: Wire = {
  path: /\/messages$/,
  read,
  reply,
  events,
  tokenCount: { path: /\/messages\/count_tokens$/, reply: { input_tokens: 1 } },
};
