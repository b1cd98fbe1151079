/** Compiled against the built package, never run. */
import type Anthropic from "@anthropic-ai/sdk";
import type { ConverseCommandInput, Message, Tool } from "@aws-sdk/client-bedrock-runtime";
import type { Content, Tool as GeminiTool, GenerateContentConfig, GenerateContentParameters } from "@google/genai";
import type OpenAI from "openai";
import type { Promptgate } from "promptgate";
import { type Client, prepareRequest } from "promptgate/client";

declare const client: Client;
declare const gate: Promptgate;
const agent = "assistant";
const model = "a-model";

const anthropic = await client.build({ agent, format: "anthropic" });
declare const anthropicHistory: Anthropic.MessageParam[];
const forAnthropic = prepareRequest(anthropic, anthropicHistory);
forAnthropic.history satisfies Anthropic.MessageParam[];
[
  { model, max_tokens: 1, messages: [], ...anthropic.request },
  { model, max_tokens: 1, ...forAnthropic.request },
  { model, max_tokens: 1, ...prepareRequest(anthropic, [{ role: "user", content: "Hi" }]).request },
  {
    model,
    max_tokens: 1,
    ...prepareRequest(anthropic, [{ role: "user", content: [{ type: "text", text: "Hi" }] }]).request,
  },
  { model, max_tokens: 1, ...prepareRequest(await gate.build({ agent, format: "anthropic" }), []).request },
] satisfies Anthropic.MessageCreateParamsNonStreaming[];

const chat = await client.build({ agent, format: "openai-chat" });
declare const chatHistory: OpenAI.ChatCompletionMessageParam[];
const forChat = prepareRequest(chat, chatHistory);
forChat.history satisfies OpenAI.ChatCompletionMessageParam[];
[
  { model, ...chat.request },
  { model, ...forChat.request },
  { model, ...prepareRequest(chat, [{ role: "user", content: "Hi" }]).request },
] satisfies OpenAI.ChatCompletionCreateParamsNonStreaming[];

const responses = await client.build({ agent, format: "openai-responses" });
declare const responsesHistory: OpenAI.Responses.ResponseInputItem[];
const forResponses = prepareRequest(responses, responsesHistory);
forResponses.history satisfies OpenAI.Responses.ResponseInputItem[];
[
  { model, ...responses.request },
  { model, ...forResponses.request },
  { model, ...prepareRequest(responses, [{ role: "user", content: "Hi" }]).request },
] satisfies OpenAI.Responses.ResponseCreateParamsNonStreaming[];

const gemini = await client.build({ agent, format: "gemini" });
declare const geminiHistory: Content[];
const forGemini = prepareRequest(gemini, geminiHistory);
forGemini.history satisfies Content[];
gemini.request satisfies GenerateContentConfig;
[
  { model, ...forGemini.request },
  { model, ...prepareRequest(gemini, [{ role: "user", parts: [{ text: "Hi" }] }]).request },
] satisfies GenerateContentParameters[];

const bedrock = await client.build({ agent, format: "bedrock" });
declare const bedrockHistory: Message[];
const forBedrock = prepareRequest(bedrock, bedrockHistory);
forBedrock.history satisfies Message[];
[
  { modelId: model, ...bedrock.request },
  { modelId: model, ...forBedrock.request },
  { modelId: model, ...prepareRequest(bedrock, [{ role: "user", content: [{ text: "Hi" }] }]).request },
] satisfies ConverseCommandInput[];

declare const anthropicTools: Anthropic.Tool[];
declare const chatTools: OpenAI.ChatCompletionTool[];
declare const responsesTools: OpenAI.Responses.Tool[];
declare const geminiTools: GeminiTool[];
declare const bedrockTools: Tool[];
const step = await gate.prepare({ agent, format: "anthropic", tools: anthropicTools }, anthropicHistory);
const byName = await client.prepare({ agent, format: "anthropic", tools: ["read"] }, anthropicHistory, step.state);
const literal = await client.prepare({ agent, format: "anthropic" }, [
  { role: "user", content: [{ type: "text", text: "Hi" }] },
]);
[
  { model, max_tokens: 1, ...step.request },
  { model, max_tokens: 1, ...byName.request },
  { model, max_tokens: 1, ...literal.request },
] satisfies Anthropic.MessageCreateParamsNonStreaming[];
const chatStep = await client.prepare({ agent, format: "openai-chat", tools: chatTools }, chatHistory);
({ model, ...chatStep.request }) satisfies OpenAI.ChatCompletionCreateParamsNonStreaming;
const responsesStep = await client.prepare(
  { agent, format: "openai-responses", tools: responsesTools },
  responsesHistory,
);
({ model, ...responsesStep.request }) satisfies OpenAI.Responses.ResponseCreateParamsNonStreaming;
const geminiStep = await client.prepare({ agent, format: "gemini", tools: geminiTools }, geminiHistory);
({ model, ...geminiStep.request }) satisfies GenerateContentParameters;
const bedrockStep = await client.prepare({ agent, format: "bedrock", tools: bedrockTools }, bedrockHistory);
({ modelId: model, ...bedrockStep.request }) satisfies ConverseCommandInput;
// @ts-expect-error The tools keep their own type.
chatStep.request.tools satisfies Anthropic.Tool[] | undefined;

const parts = await client.build({ agent });
parts.prompt.prefix satisfies string;

// These would compile if a type above had decayed to `any`.
// @ts-expect-error Bedrock's blocks have no type.
bedrock.request.system satisfies Anthropic.TextBlockParam[];
// @ts-expect-error Anthropic's messages are not Gemini's contents.
forAnthropic.history satisfies { parts: object[] }[];
// @ts-expect-error The helper needs a provider's format.
prepareRequest(parts, []);
