import { z } from "zod";

export const ROLES = ["base", "system", "developer", "user"] as const;
export type Role = (typeof ROLES)[number];

/** One request for a model's reply, in no provider's shape. Each role has its blocks of text, in the order sent. */
export type Call = {
  model: string;
  stream: boolean;
  text: Record<Role, string[]>;
  tools: unknown[];
};

export type StreamEvent = { name?: string; data: object | string };

/** One provider's protocol: how to read its requests, and what its clients accept as an answer. */
export type Wire = {
  path: RegExp;
  /** Throws a `ZodError` if the body is not of this protocol. */
  read(body: unknown, path: string): Call;
  reply(model: string): object;
  events(model: string): StreamEvent[];
  tokenCount?: { path: RegExp; reply: object };
};

export const REPLY_TEXT = "Captured.";

/** A string or a list of parts, as its blocks of text. Parts without text, such as images, are left out. */
export const textBlocks = z
  .union([z.string(), z.array(z.object({ text: z.string().nullish() }))])
  .nullish()
  .transform((content) => (typeof content === "string" ? [content] : (content ?? []).map((part) => part.text ?? "")))
  .transform((blocks) => blocks.filter((block) => block !== ""));

/** A list that a client may also leave out or send as null. */
export function listOf<Item>(item: z.ZodType<Item>): z.ZodType<Item[]> {
  return z
    .array(item)
    .nullish()
    .transform((items) => items ?? []);
}

export function textByRole(messages: { role?: string; content: string[] }[]): Call["text"] {
  const textOf = (role: Role): string[] =>
    messages.filter((message) => message.role === role).flatMap((message) => message.content);
  return { base: textOf("base"), system: textOf("system"), developer: textOf("developer"), user: textOf("user") };
}

/** Anthropic and OpenAI Responses repeat an event's type as its name. */
export function nameByType<Data extends { type: string }>(data: Data): StreamEvent {
  return { name: data.type, data };
}
