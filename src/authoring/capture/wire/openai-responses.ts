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

const inputItem = z.object({
  type: z.string().nullish(),
  role: z.string().optional(),
  content: textBlocks,
  tools: listOf(z.unknown()),
});

const request = z.object({
  model: z.string(),
  stream: z.boolean().nullish(),
  instructions: textBlocks,
  input: z.preprocess(
    (input) => (typeof input === "string" ? [{ role: "user", content: input }] : input),
    listOf(inputItem),
  ),
  tools: listOf(z.unknown()),
});

/** There are two layouts: the base prompt and the tools have fields of their own, or they are items of `input`. */
function read(body: unknown): Call {
  const { model, stream, instructions, input, tools } = request.parse(body);
  const baseItem =
    instructions.length > 0 ? undefined : input.find((item) => item.role === "developer" && item.content.length > 0);
  const addedTools = input.filter((item) => item.type === "additional_tools").flatMap((item) => item.tools);
  return {
    model,
    stream: stream ?? false,
    tools: [...tools, ...addedTools],
    text: textByRole([
      { role: "base", content: baseItem?.content ?? instructions },
      ...input.filter((item) => item !== baseItem),
    ]),
  };
}

const PART = { type: "output_text", text: REPLY_TEXT, annotations: [] };
const MESSAGE = { id: "msg_capture", type: "message", role: "assistant", status: "completed", content: [PART] };

function reply(model: string): object {
  return {
    id: "resp_capture",
    object: "response",
    created_at: 0,
    status: "completed",
    model,
    output: [MESSAGE],
    usage: {
      input_tokens: 1,
      input_tokens_details: { cached_tokens: 0 },
      output_tokens: 1,
      output_tokens_details: { reasoning_tokens: 0 },
      total_tokens: 2,
    },
  };
}

function events(model: string): StreamEvent[] {
  const place = { item_id: MESSAGE.id, output_index: 0, content_index: 0 };
  return [
    { type: "response.created", response: { ...reply(model), status: "in_progress", output: [], usage: null } },
    { type: "response.output_item.added", output_index: 0, item: { ...MESSAGE, status: "in_progress", content: [] } },
    { type: "response.content_part.added", ...place, part: { ...PART, text: "" } },
    { type: "response.output_text.delta", ...place, delta: REPLY_TEXT, logprobs: [] },
    { type: "response.output_text.done", ...place, text: REPLY_TEXT, logprobs: [] },
    { type: "response.content_part.done", ...place, part: PART },
    { type: "response.output_item.done", output_index: 0, item: MESSAGE },
    { type: "response.completed", response: reply(model) },
  ].map((event, index) => nameByType({ ...event, sequence_number: index }));
}

export const openaiResponses: Wire = { path: /\/responses$/, read, reply, events };
