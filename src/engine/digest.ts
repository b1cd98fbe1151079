import { hash } from "node:crypto";

/** 128 bits of SHA-256, in hex. */
export function digest(text: string): string {
  return hash("sha256", text, "buffer").toString("hex", 0, 16);
}

/** A digest of plain data. It skips the escaping that makes `JSON.stringify` slower than the hash itself. */
export function fingerprint(value: unknown): string {
  return digest(spell(value));
}

/** Plain data as a text that no other data gives. `idOf` may give a string an id to stand in its place. */
export function spell(value: unknown, idOf?: (text: string) => string | undefined): string {
  if (typeof value === "string") return idOf?.(value) ?? `${value.length}"${value}`;
  if (typeof value !== "object" || value === null) return `${value ?? ""};`;
  let text = "[";
  if (Array.isArray(value)) {
    for (const item of value) text += spell(item, idOf);
  } else {
    for (const key in value) text += `${key.length}:${key}${spell((value as Record<string, unknown>)[key], idOf)}`;
  }
  return `${text}]`;
}
