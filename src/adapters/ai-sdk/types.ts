/** The AI SDK's types for a model call. They are reached through `ai`, the one package that its users are sure to have. */
import type { LanguageModelMiddleware } from "ai";
import type { PreparedCall } from "../call.ts";

type Wrapped = Parameters<NonNullable<LanguageModelMiddleware["wrapGenerate"]>>[0];

export type Model = Wrapped["model"];
export type Params = Wrapped["params"];
export type ProviderOptions = NonNullable<Params["providerOptions"]>;
export type Message = Params["prompt"][number];
export type ContentPart = Exclude<Message["content"], string>[number];
export type ToolOutput = Extract<ContentPart, { type: "tool-result" }>["output"];
export type Tool = NonNullable<Params["tools"]>[number];
export type StreamPart = Awaited<ReturnType<Model["doStream"]>>["stream"] extends ReadableStream<infer P> ? P : never;

export type Prepared = PreparedCall<Message, ContentPart, Tool>;
