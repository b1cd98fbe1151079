/**
 * A quick hash of plain data, to notice a change. It is no defence against forgery, and browsers have no synchronous one.
 *
 * It ignores what stores and frameworks change without changing the meaning: the order of fields, null and absent
 * fields, cache markers, and whether one text is a string or a list of one block.
 */
import type { Block } from "./formats/blocks.ts";

/** Counts the characters that pass, for an estimate of tokens. */
export interface Size {
  characters: number;
}

/** An image costs about as many tokens as this much text, however long its encoding is. */
const MEDIA_CHARACTERS = 6000;
const ENCODED = /^(?:data:|[\w+/=-]{200})/;

export function digestOf(value: unknown, size: Size = { characters: 0 }): number {
  if (typeof value === "string") {
    const isMedia = value.length > MEDIA_CHARACTERS && ENCODED.test(value);
    size.characters += isMedia ? MEDIA_CHARACTERS : value.length;
    return digestOfText(value);
  }
  if (typeof value !== "object" || value === null) return mix(1, digestOfText(String(value)));
  let digest = 2;
  if (Array.isArray(value)) {
    for (const item of value) if (!item?.cachePoint) digest = mix(digest, digestOf(item, size));
    return digest;
  }
  if (value instanceof Uint8Array) {
    size.characters += Math.min(value.length, MEDIA_CHARACTERS);
    return value.reduce(mix, 3);
  }
  if (value instanceof URL || value instanceof Date) return digestOf(value.toJSON(), size);
  for (const field in value) {
    const held = (value as Block)[field];
    if (held == null || isMarker(field) || (field === "type" && isText(held))) continue;
    const isShorthand = typeof held === "string" && (field === "content" || field === "output");
    digest = (digest + mix(digestOfText(field), digestOf(isShorthand ? [{ text: held }] : held, size))) | 0;
  }
  return digest;
}

function isMarker(field: string): boolean {
  return field === "cache_control" || field === "prompt_cache_breakpoint";
}

function isText(type: unknown): boolean {
  return type === "text" || type === "input_text";
}

const encoder = new TextEncoder();
const words = new Int32Array(16_384);
const bytes = new Uint8Array(words.buffer);

/** Long text is read four bytes at a time, which is several times faster than by characters. */
function digestOfText(text: string): number {
  let digest = text.length;
  if (text.length < 40) {
    for (let at = 0; at < text.length; at++) digest = Math.imul(digest ^ text.charCodeAt(at), 0x01000193);
    return digest;
  }
  for (let rest = text; rest;) {
    const { read, written } = encoder.encodeInto(rest, bytes);
    for (let at = written; at % 4 > 0; at++) bytes[at] = 0;
    for (let at = 0; at < written / 4; at++) digest = mix(digest, words[at] ?? 0);
    rest = rest.slice(read);
  }
  return digest;
}

/** Order matters: `mix(mix(a, b), c)` differs from `mix(mix(a, c), b)`. */
export function mix(digest: number, next: number): number {
  const product = Math.imul(digest ^ next, 0x9e3779b1);
  return ((product ^ (product >>> 15)) + 1) | 0;
}
