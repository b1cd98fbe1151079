import { get_encoding, type Tiktoken } from "tiktoken";
import type { BuildReply, BuildRequest, Promptgate } from "../../src/service/index.ts";

let reference: Tiktoken | undefined;

/** The count of OpenAI's own tokenizer. */
export function trueTokens(text: string) {
  reference ??= get_encoding("o200k_base");
  return reference.encode_ordinary(text).length;
}

/** One tool for each capability. */
export const EVERY_TOOL = [
  "read",
  "grep",
  "edit",
  "bash",
  "ask_user",
  "lsp",
  "web_search",
  "web_fetch",
  "spawn_agent",
  "skill_search",
  "memory_search",
];

export const filesOf = (texts: Record<string, string>) =>
  Object.entries(texts).map(([path, content]) => ({ path, content }));

export const numberedLines = (label: string, count: number) =>
  Array.from({ length: count }, (_, at) => `${label} rule ${at} applies to each change.`).join("\n");

export const numberedSkills = (count: number) =>
  Array.from({ length: count }, (_, at) => ({
    name: `skill-${String(at).padStart(3, "0")}`,
    description: `Handles chore number ${at} from start to end.`,
  }));

export const allText = ({ prompt }: BuildReply) => [prompt.prefix, prompt.session, prompt.turn].join("\n\n");

export const codesOf = ({ warnings }: Pick<BuildReply, "warnings">) => warnings.map(({ code }) => code);

/** A reply without the fields that depend on the time, and on what the process has built before. */
export const comparable = <T extends Pick<BuildReply, "cache">>(reply: T) => ({
  ...reply,
  receipt: undefined,
  cache: { ...reply.cache, memoized: undefined },
});

export async function includedIds(gate: Promptgate, request: BuildRequest) {
  const { sections } = await gate.preview(request);
  return sections.filter(({ included }) => included).map(({ id }) => id);
}
