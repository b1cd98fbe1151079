/** For each format: a question, an answer, and the items of one tool call. */
const call = { name: "read", input: { path: "a" } };

export const HISTORIES = {
  anthropic: {
    ask: (text) => ({ role: "user", content: text }),
    answer: { role: "assistant", content: "Done." },
    step: [
      { role: "assistant", content: [{ type: "tool_use", id: "t", ...call }] },
      { role: "user", content: [{ type: "tool_result", tool_use_id: "t", content: "Result." }] },
    ],
  },
  "openai-chat": {
    ask: (text) => ({ role: "user", content: text }),
    answer: { role: "assistant", content: "Done." },
    step: [
      {
        role: "assistant",
        content: null,
        tool_calls: [{ id: "t", type: "function", function: { name: "read", arguments: "{}" } }],
      },
      { role: "tool", tool_call_id: "t", content: "Result." },
    ],
  },
  "openai-responses": {
    ask: (text) => ({ role: "user", content: text }),
    answer: { role: "assistant", content: "Done." },
    step: [
      { type: "reasoning", id: "r", summary: [], content: [{ type: "reasoning_text", text: "Hm." }] },
      { type: "function_call", call_id: "t", name: "read", arguments: "{}" },
      { type: "function_call_output", call_id: "t", output: "Result." },
    ],
  },
  gemini: {
    ask: (text) => ({ role: "user", parts: [{ text }] }),
    answer: { role: "model", parts: [{ text: "Done." }] },
    step: [
      { role: "model", parts: [{ functionCall: { name: "read", args: {} }, thoughtSignature: "c2ln" }] },
      { role: "user", parts: [{ functionResponse: { name: "read", response: { output: "Result." } } }] },
    ],
  },
  bedrock: {
    ask: (text) => ({ role: "user", content: [{ text }] }),
    answer: { role: "assistant", content: [{ text: "Done." }] },
    step: [
      {
        role: "assistant",
        content: [{ reasoningContent: { reasoningText: { text: "Hm." } } }, { toolUse: { toolUseId: "t", ...call } }],
      },
      { role: "user", content: [{ toolResult: { toolUseId: "t", content: [{ text: "Result." }] } }] },
    ],
  },
};
