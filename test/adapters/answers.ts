/**
 * What the mock's model says in each provider's format, whole or as a stream of events. An answer calls the tools in
 * `calls`, or else says `text`. Each one reports 1,000 tokens of input, of which 600 were read from the cache.
 */
import { signatureOf } from "../providers/limits.ts";

const ARGUMENTS = '{"path":"a"}';

function anthropic(body, { id, calls, text }) {
  const signature = signatureOf(body.system, body.messages);
  const uses = calls.map((name, at) => ({ type: "tool_use", id: `toolu_${id}_${at}`, name, input: { path: "a" } }));
  const usage = { input_tokens: 400, cache_read_input_tokens: 600, cache_creation_input_tokens: 0, output_tokens: 5 };
  const stop = { stop_reason: text ? "end_turn" : "tool_use", stop_sequence: null };
  const message = { id: `msg_${id}`, type: "message", role: "assistant", model: body.model, usage };
  const block = (index, start, ...deltas) => [
    { type: "content_block_start", index, content_block: start },
    ...deltas.map((delta) => ({ type: "content_block_delta", index, delta })),
    { type: "content_block_stop", index },
  ];
  const said = text ? [{ type: "text", text }] : uses;
  return {
    whole: { ...message, content: [{ type: "thinking", thinking: "Hm.", signature }, ...said], ...stop },
    events: [
      { type: "message_start", message: { ...message, content: [], stop_reason: null } },
      ...block(
        0,
        { type: "thinking", thinking: "", signature: "" },
        { type: "thinking_delta", thinking: "Hm." },
        { type: "signature_delta", signature },
      ),
      ...(text ? block(1, { type: "text", text: "" }, { type: "text_delta", text }) : []),
      ...uses.flatMap((use, at) =>
        block(at + 1, { ...use, input: {} }, { type: "input_json_delta", partial_json: ARGUMENTS }),
      ),
      { type: "message_delta", delta: stop, usage },
      { type: "message_stop" },
    ],
  };
}

function openAiChat(body, { id, calls, text }) {
  const tool_calls = calls.map((name, index) => ({
    index,
    id: `call_${id}_${index}`,
    type: "function",
    function: { name, arguments: ARGUMENTS },
  }));
  const message = {
    role: "assistant",
    ...(text ? { content: text } : { content: null, tool_calls }),
    // As OpenRouter passes on Claude's thinking.
    ...(body.model.includes("claude") && {
      reasoning_details: [
        { type: "reasoning.text", text: `Thought ${id}`, signature: `sig${id}`, format: "anthropic-claude-v1" },
      ],
    }),
  };
  const finish_reason = text ? "stop" : "tool_calls";
  const usage = {
    prompt_tokens: 1000,
    completion_tokens: 5,
    total_tokens: 1005,
    prompt_tokens_details: { cached_tokens: 600 },
  };
  const head = { id: `chatcmpl-${id}`, created: 0, model: body.model };
  return {
    whole: { ...head, object: "chat.completion", choices: [{ index: 0, message, finish_reason }], usage },
    events: [
      { ...head, choices: [{ index: 0, delta: message, finish_reason: null }] },
      { ...head, choices: [{ index: 0, delta: {}, finish_reason }] },
      { ...head, choices: [], usage },
    ],
  };
}

function openAiResponses(body, { id, calls, text }) {
  const content = [{ type: "output_text", text, annotations: [] }];
  const output = text
    ? [{ type: "message", id: `msg_${id}`, role: "assistant", content, status: "completed" }]
    : calls.map((name, at) => ({
        type: "function_call",
        id: `fc_${id}_${at}`,
        call_id: `call_${id}_${at}`,
        name,
        arguments: ARGUMENTS,
        status: "completed",
      }));
  const usage = {
    input_tokens: 1000,
    output_tokens: 5,
    total_tokens: 1005,
    input_tokens_details: { cached_tokens: 600 },
    output_tokens_details: { reasoning_tokens: 0 },
  };
  const head = { id: `resp_${id}`, object: "response", created_at: 0, model: body.model };
  const whole = { ...head, status: "completed", output, usage };
  const eventsOf = (item, output_index) => {
    const at = { item_id: item.id, output_index, content_index: 0 };
    return [
      { type: "response.output_item.added", ...at, item: { ...item, ...(text ? { content: [] } : { arguments: "" }) } },
      text
        ? { type: "response.output_text.delta", ...at, delta: text }
        : { type: "response.function_call_arguments.delta", ...at, delta: ARGUMENTS },
      { type: "response.output_item.done", ...at, item },
    ];
  };
  return {
    whole,
    events: [
      { type: "response.created", response: { ...head, status: "in_progress", output: [] } },
      ...output.flatMap(eventsOf),
      { type: "response.completed", response: whole },
    ],
  };
}

function gemini(_body, { calls, text }) {
  const asPart = (name) => ({ functionCall: { name, args: { path: "a" } }, thoughtSignature: "c2ln" });
  const content = { role: "model", parts: text ? [{ text }] : calls.map(asPart) };
  const usageMetadata = { promptTokenCount: 1000, cachedContentTokenCount: 600, candidatesTokenCount: 5 };
  const whole = { candidates: [{ content, finishReason: "STOP" }], usageMetadata };
  return { whole, events: [whole] };
}

/** Its streams are binary, so the mock has none. */
function bedrock(_body, { id, calls, text }) {
  const thinking = { reasoningContent: { reasoningText: { text: "Hm.", signature: "c2ln" } } };
  const uses = calls.map((name, at) => ({ toolUse: { toolUseId: `tooluse_${id}_${at}`, name, input: { path: "a" } } }));
  return {
    whole: {
      output: { message: { role: "assistant", content: [thinking, ...(text ? [{ text }] : uses)] } },
      stopReason: text ? "end_turn" : "tool_use",
      usage: { inputTokens: 400, cacheReadInputTokens: 600, outputTokens: 5, totalTokens: 1005 },
    },
  };
}

export const ANSWERS = { anthropic, "openai-chat": openAiChat, "openai-responses": openAiResponses, gemini, bedrock };
