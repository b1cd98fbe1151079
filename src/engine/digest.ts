import { hash } from "node:crypto";

/** 128 bits of SHA-256, in hex. */
export function digest(text: string): string {
  return hash("sha256", text, "hex").slice(0, 32);
}

/** A digest of plain data. It skips the escaping that makes `JSON.stringify` slower than the hash itself. */
export function fingerprint(value: unknown): string {
  return digest(spell(value));
}

/** As `fingerprint`, for a memo in this process. A short value stands for itself, which is cheaper than a hash. */
export function memoKey(value: unknown[]): string {
  const text = spell(value);
  return text.length < 200 ? text : digest(text);
}

function spell(value: unknown): string {
  if (typeof value === "string") return `${value.length}"${value}`;
  if (typeof value !== "object" || value === null) return `${value ?? ""};`;
  let text = "[";
  if (Array.isArray(value)) {
    for (const item of value) text += spell(item);
  } else {
    for (const key in value) text += `${key.length}:${key}${spell((value as Record<string, unknown>)[key])}`;
  }
  return `${text}]`;
}
