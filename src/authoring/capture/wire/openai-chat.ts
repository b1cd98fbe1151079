import { z } from "zod";
import { type Call, listOf, REPLY_TEXT, type StreamEvent, textBlocks, textByRole, type Wire } from "./wire.ts";

const request = z.object({
  model: z.string(),
  stream: z.boolean().nullish(),
  messages: z.array(z.object({ role: z.string(), content: textBlocks })),
  tools: listOf(z.unknown()),
});

function read(body: unknown): Call {
  const { model, stream, messages, tools } = request.parse(body);
  return { model, stream: stream ?? false, tools, text: textByRole(messages) };
}

const COMPLETION = { id: "chatcmpl-capture", created: 0 };
const MESSAGE = { role: "assistant", content: REPLY_TEXT };
const USAGE = { prompt_tokens: 1, completion_tokens: 1, total_tokens: 2 };

function reply(model: string): object {
  const choices = [{ index: 0, message: MESSAGE, finish_reason: "stop" }];
  return { ...COMPLETION, object: "chat.completion", model, choices, usage: USAGE };
}

function events(model: string): StreamEvent[] {
  const chunk = { ...COMPLETION, object: "chat.completion.chunk", model };
  return [
    { data: { ...chunk, choices: [{ index: 0, delta: MESSAGE, finish_reason: null }] } },
    { data: { ...chunk, choices: [{ index: 0, delta: {}, finish_reason: "stop" }], usage: USAGE } },
    { data: "[DONE]" },
  ];
}

export const openaiChat: Wire = { path: /\/chat\/completions$/, read, reply, events };
