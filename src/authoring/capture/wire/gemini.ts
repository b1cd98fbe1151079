import { z } from "zod";
import { type Call, listOf, REPLY_TEXT, type StreamEvent, textBlocks, textByRole, type Wire } from "./wire.ts";

const PATH = /\/models\/(?<model>.+):(?:generateContent|streamGenerateContent)$/;

const content = z.object({ role: z.string().optional(), parts: textBlocks });

const request = z.object({
  systemInstruction: content.nullish(),
  system_instruction: content.nullish(),
  contents: z.array(content),
  tools: listOf(z.looseObject({ functionDeclarations: listOf(z.unknown()) })),
});

function read(body: unknown, path: string): Call {
  const { systemInstruction, system_instruction, contents, tools } = request.parse(body);
  return {
    model: PATH.exec(path)?.groups?.model ?? "",
    stream: path.endsWith(":streamGenerateContent"),
    // One entry holds any number of functions, and built-in tools such as `googleSearch` beside them.
    tools: tools.flatMap(({ functionDeclarations, ...builtIn }) => [
      ...functionDeclarations,
      ...Object.entries(builtIn).map(([name, settings]) => ({ [name]: settings })),
    ]),
    text: textByRole([
      { role: "system", content: (systemInstruction ?? system_instruction)?.parts ?? [] },
      ...contents.map(({ role, parts }) => ({ role: role || "user", content: parts })),
    ]),
  };
}

function reply(model: string): object {
  return {
    responseId: "capture",
    modelVersion: model,
    candidates: [{ index: 0, content: { role: "model", parts: [{ text: REPLY_TEXT }] }, finishReason: "STOP" }],
    usageMetadata: { promptTokenCount: 1, candidatesTokenCount: 1, totalTokenCount: 2 },
  };
}

function events(model: string): StreamEvent[] {
  return [{ data: reply(model) }];
}

export const gemini: Wire = {
  path: PATH,
  read,
  reply,
  events,
  tokenCount: { path: /:countTokens$/, reply: { totalTokens: 1 } },
};
