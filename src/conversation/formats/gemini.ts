import { isGeminiEntry } from "../../contract/tool-shapes.ts";
import type { Block, Message } from "./blocks.ts";
import { type Format, toolsField } from "./format.ts";

export const gemini: Format = {
  systemOf: ({ systemInstruction }) => (systemInstruction as Message).parts ?? [],
  systemBlocks: ({ parts }) => parts ?? [],
  isModels: ({ role }) => role === "model",
  isToolResult,

  // Vertex refuses text after a function's response in the same content.
  append(history, { update, turn }) {
    const parts = [update, turn].filter(Boolean).map((text) => ({ text }));
    const last = history.at(-1);
    if (!last?.parts || last.role === "model" || isToolResult(last)) history.push({ role: "user", parts });
    else history[history.length - 1] = { ...last, parts: [...last.parts, ...parts] };
  },

  isTool: isGeminiEntry,

  // The SDK takes the system text and the tools under `config`, and ignores them anywhere else.
  request: ({ system, messages, tools }) => ({
    config: { systemInstruction: { parts: system }, ...toolsField(tools && grouped(tools)) },
    contents: messages,
  }),
};

function isToolResult({ parts }: Message): boolean {
  return parts?.some((part) => part.functionResponse) ?? false;
}

/** Vertex takes all functions in one entry. */
function grouped(tools: Block[]): Block[] {
  const functionDeclarations = tools.flatMap((tool) => tool.functionDeclarations ?? []);
  const hosted = tools.filter((tool) => !tool.functionDeclarations);
  return functionDeclarations.length > 0 ? [{ functionDeclarations }, ...hosted] : hosted;
}
