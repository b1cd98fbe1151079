/**
 * A framework's messages in the few terms that placing text needs. Each adapter turns its messages into entries, and
 * gets entries back with promptgate's text and markers among them. `source` leads back to the framework's own object.
 */
import type { Marker } from "../contract/provider-requests.ts";

export type Role = "system" | "user" | "assistant" | "tool";

/** A hosted call is one that the provider runs itself, such as a web search. */
export type Kind =
  "text" | "image" | "document" | "thinking" | "call" | "result" | "hosted-call" | "hosted-result" | "other";

export interface Part<Source> {
  kind: Kind;
  /** The text or, for the other kinds, any description that changes when the part is edited. */
  text: string;
  /** Ties a result to its call. */
  id?: string;
  /** A call's arguments. Its `text` is the tool's name. */
  input?: unknown;
  /** Anthropic's note that code which the model wrote has made this call. */
  caller?: unknown;
  /** Absent on the text that promptgate adds. */
  source?: Source;
  marker?: Marker;
}

export interface Entry<Message, Source> {
  role: Role;
  parts: Part<Source>[];
  /** Absent on a message that promptgate adds. */
  source?: Message;
  /** Nothing may come after it. */
  staysLast?: boolean;
}

export function joinTexts(parts: Part<unknown>[]): string {
  return parts.flatMap(({ kind, text }) => (kind === "text" ? text : [])).join("\n\n");
}

/** The names under which frameworks and providers hold a cache marker. */
export const MARKER_FIELDS = new Set([
  "cacheControl",
  "cache_control",
  "promptCacheBreakpoint",
  "prompt_cache_breakpoint",
  "cachePoint",
]);

export function withoutMarkers<T extends object>(holder: T): T {
  if (!Object.keys(holder).some((field) => MARKER_FIELDS.has(field))) return holder;
  return Object.fromEntries(Object.entries(holder).filter(([field]) => !MARKER_FIELDS.has(field))) as T;
}

const LONGEST_QUOTED = 1000;

/**
 * Describes an attachment or another block that is not text. A file stands as its size in base64, which is quick to find,
 * and the same whether the application holds the file as bytes or has saved and loaded it as text.
 */
export function describe(value: unknown, field?: string): string {
  if (value instanceof Uint8Array) return String(Math.ceil(value.length / 3) * 4);
  if (typeof value === "string") return field === "data" || value.length > LONGEST_QUOTED ? `${value.length}` : value;
  if (typeof value !== "object" || value === null || value instanceof URL) return String(value);
  const fields = Object.entries(value).filter(([name, inner]) => inner != null && !MARKER_FIELDS.has(name));
  return `{${fields.map(([name, inner]) => `${name}:${describe(inner, name)}`).sort()}}`;
}
