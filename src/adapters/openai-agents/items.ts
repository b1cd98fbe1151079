/** The Agents SDK's items as entries, and back. */
import type { AgentInputItem as Item } from "@openai/agents";
import type { ProviderFormat } from "../../contract/codes.ts";
import type { Marker } from "../../contract/provider-requests.ts";
import { describe, type Entry, type Part, withoutMarkers } from "../entries.ts";

type UserItem = Extract<Item, { role: "user" }>;
type ResultItem = Extract<Item, { type: "function_call_result" }>;
export type Content = Exclude<UserItem["content"], string>[number];
type Message = Entry<Item, Content>;

export function entryOf(source: Item): Message {
  const one = (role: Message["role"], part: Part<Content>): Message => ({ role, source, parts: [part] });
  if ("role" in source) {
    if (typeof source.content === "string") return one(source.role, { kind: "text", text: source.content });
    if (source.role !== "assistant") return { role: source.role, source, parts: source.content.map(partOf) };
    return one("assistant", { kind: "other", text: source.content.map((it) => ("text" in it ? it.text : "")).join() });
  }
  if (source.type === "function_call_result")
    return one("tool", { kind: "result", text: textsOf(source)?.join("") ?? describe(source.output) });
  if (source.type === "unknown") {
    // The SDK sends the `providerData` of such an item as it is.
    const { role = "assistant", type } = source.providerData ?? {};
    const entry = one(role === "developer" ? "system" : role, { kind: "other", text: describe(source.providerData) });
    return { ...entry, staysLast: type === "compaction_trigger" };
  }
  // A session may keep an item without its id, its status or the provider's notes on it.
  const { id, status, providerData, ...input } = source as typeof source & { status?: string };
  return one(/_(result|output)$/.test(source.type) ? "tool" : "assistant", { kind: "other", text: "", input });
}

function partOf(given: Content): Part<Content> {
  const source = withoutMarkers({ ...given, providerData: given.providerData && withoutMarkers(given.providerData) });
  if (source.type === "input_text") return { kind: "text", text: source.text, source };
  const kind = source.type === "input_image" ? "image" : source.type === "input_file" ? "document" : "other";
  return { kind, text: describe(source), source };
}

/** Undefined for a result that holds anything but text. */
function textsOf({ output }: ResultItem): string[] | undefined {
  const texts = [output].flat().map((it) => (typeof it === "string" ? it : "text" in it ? it.text : undefined));
  return texts.every((text) => text !== undefined) ? texts : undefined;
}

export function itemsOf({ role, source, parts }: Message, format: ProviderFormat): Item[] {
  const [first, ...others] = parts;
  if (source?.type === "function_call_result") return [markedResult(source, first?.marker, format)];
  if (source?.type === "unknown")
    return [source, ...(others.length > 0 ? itemsOf({ role, parts: others }, format) : [])];
  if (role === "system") return [systemItem(parts, format)];
  if (role !== "user") return [source as Item];
  const isString = first && !first.source && !first.marker && others.length === 0;
  return [{ ...source, role, content: isString ? first.text : parts.map(contentOf) } as UserItem];
}

function contentOf({ kind, text, source, marker }: Part<Content>): Content {
  const content = (kind === "text" ? { ...source, type: "input_text", text } : source) as Content;
  return marker ? { ...content, providerData: { ...content.providerData, ...marker } } : content;
}

/** The SDK's own system item is a bare string, and its results lose a marker. So these go in the provider's shape. */
const asItIs = (providerData: Record<string, unknown>): Item => ({ type: "unknown", providerData });

function systemItem(parts: Part<Content>[], format: ProviderFormat): Item {
  const blocks = (type: string): object[] => parts.map(({ text, marker }) => ({ type, text, ...marker }));
  if (format === "openai-responses") return asItIs({ role: "developer", content: blocks("input_text") });
  const [first, second] = parts;
  return asItIs({ role: "system", content: second || first?.marker ? blocks("text") : first?.text });
}

function markedResult(result: ResultItem, marker: Marker | undefined, format: ProviderFormat): Item {
  const texts = textsOf(result);
  const { id, callId, status, caller, providerData } = result;
  if (!marker || !texts || caller) return result;
  if (format === "openai-chat") {
    const content = [{ type: "text", text: texts.join(""), ...marker }];
    return asItIs({ ...providerData, role: "tool", tool_call_id: callId, content });
  }
  const output = texts.map((text, at) => ({ type: "input_text", text, ...(at === texts.length - 1 && marker) }));
  return { ...asItIs({ ...providerData, type: "function_call_output", call_id: callId, output, status }), id };
}
