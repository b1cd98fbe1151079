/** For each format: how to write a history and a tool, how to read a request, and whether the provider would take it. */
import { hash } from "node:crypto";
import * as limits from "../providers/limits.ts";

const schema = { type: "object", properties: {} };
const isMarker = (key) => ["cache_control", "prompt_cache_breakpoint"].includes(key);
const listOf = (content) => (typeof content === "string" ? [{ text: content }] : (content ?? []));

/** A request as the model reads it: one line for each tool and block, with its role and without markers. */
export function linesOf(request) {
  const { tools, toolConfig, config, system, messages, input, contents } = request;
  const line = (role) => (block) =>
    `${role}: ${block.text ?? JSON.stringify(block, (key, value) => (isMarker(key) ? undefined : value))}`;
  const items = [
    { role: "tools", content: tools ?? toolConfig?.tools ?? config?.tools },
    { role: "system", content: system ?? config?.systemInstruction.parts },
    ...(messages ?? input ?? contents),
  ];
  return items.flatMap(({ role = "item", content, parts, output, ...rest }) =>
    [...listOf(content ?? parts ?? output), ...(Object.keys(rest).length > 0 ? [rest] : [])]
      .filter((block) => !block.cachePoint)
      .map(line(role)),
  );
}

const signed = (request) => hash("sha1", linesOf(request).join());

/** Claude refuses thinking that was signed for other text. */
function checkSignatures(request, signatureIn) {
  for (const [at, message] of request.messages.entries()) {
    const signature = signatureIn(message);
    if (signature && signature !== signed({ ...request, messages: request.messages.slice(0, at) }))
      throw new Error("bound to a different conversation");
  }
}

const ask = (text) => ({ role: "user", content: text });
const thinking = ({ system, messages }) => ({
  type: "thinking",
  thinking: "Hm.",
  signature: limits.signatureOf(system, messages),
});
const reasoning = (request) => ({ reasoningContent: { reasoningText: { text: "Hm.", signature: signed(request) } } });
const details = (request, model) =>
  model.includes("claude") ? { reasoning_details: [{ signature: signed(request) }] } : {};

/** `answer` and `step` give what the model says to `request`: its final answer, or a tool's call with the result. */
export const SHAPES = {
  anthropic: {
    ask,
    tool: (name) => ({ name, input_schema: schema }),
    answer: (request) => [{ role: "assistant", content: [thinking(request), { type: "text", text: "Done." }] }],
    step: (request, id) => [
      { role: "assistant", content: [thinking(request), { type: "tool_use", id, name: "read", input: {} }] },
      { role: "user", content: [{ type: "tool_result", tool_use_id: id, content: "Result." }] },
    ],
    check: (request, model) => limits.anthropic({ model, ...request }),
  },
  "openai-chat": {
    ask,
    tool: (name) => ({ type: "function", function: { name, parameters: schema } }),
    answer: (request, _id, model) => [{ role: "assistant", content: "Done.", ...details(request, model) }],
    step: (request, id, model) => [
      {
        role: "assistant",
        content: null,
        tool_calls: [{ id, type: "function", function: { name: "read", arguments: "{}" } }],
        ...details(request, model),
      },
      { role: "tool", tool_call_id: id, content: "Result." },
    ],
    check(request, model) {
      limits.openAiChat({ model, ...request });
      checkSignatures(request, (message) => message.reasoning_details?.[0].signature);
    },
  },
  "openai-responses": {
    ask,
    tool: (name) => ({ type: "function", name, parameters: schema }),
    answer: (_request, id) => [
      { type: "reasoning", id, summary: [] },
      { role: "assistant", content: [{ type: "output_text", text: "Done." }] },
    ],
    step: (_request, id) => [
      { type: "reasoning", id, summary: [] },
      { type: "function_call", call_id: id, name: "read", arguments: "{}" },
      { type: "function_call_output", call_id: id, output: "Result." },
    ],
    check: (request, model) => limits.openAiResponses({ model, ...request }),
  },
  gemini: {
    ask: (text) => ({ role: "user", parts: [{ text }] }),
    tool: (name) => ({ functionDeclarations: [{ name, parameters: schema }] }),
    answer: () => [{ role: "model", parts: [{ text: "Done." }] }],
    step: (_request, id) => [
      { role: "model", parts: [{ functionCall: { id, name: "read", args: {} }, thoughtSignature: "c2ln" }] },
      { role: "user", parts: [{ functionResponse: { id, name: "read", response: { output: "Result." } } }] },
    ],
    check: ({ config, contents }) => limits.gemini({ ...config, contents }),
  },
  bedrock: {
    ask: (text) => ({ role: "user", content: [{ text }] }),
    tool: (name) => ({ toolSpec: { name, inputSchema: { json: schema } } }),
    answer: (request) => [{ role: "assistant", content: [reasoning(request), { text: "Done." }] }],
    step: (request, toolUseId) => [
      { role: "assistant", content: [reasoning(request), { toolUse: { toolUseId, name: "read", input: {} } }] },
      { role: "user", content: [{ toolResult: { toolUseId, content: [{ text: "Result." }] } }] },
    ],
    check(request, model) {
      limits.bedrock(request, model);
      checkSignatures(request, ({ content }) => content[0].reasoningContent?.reasoningText.signature);
    },
  },
};

export function frozen(value) {
  if (typeof value === "object" && value !== null) Object.values(Object.freeze(value)).forEach(frozen);
  return value;
}
