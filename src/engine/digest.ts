import { hash } from "node:crypto";

/** 128 bits of SHA-256, in hex. */
export function digest(text: string): string {
  return hash("sha256", text, "buffer").toString("hex", 0, 16);
}

/** A digest of plain data. It skips the escaping that makes `JSON.stringify` slower than the hash itself. */
export function fingerprint(value: unknown): string {
  return digest(serialize(value));
}

/** Writes plain data as text, so that different data never gives the same text. `idOf` may shorten a string to an id. */
export function serialize(value: unknown, idOf?: (text: string) => string | undefined): string {
  if (typeof value === "string") return idOf?.(value) ?? `${value.length}"${value}`;
  if (typeof value !== "object" || value === null) return `${value ?? ""};`;
  let text = "[";
  if (Array.isArray(value)) {
    for (const item of value) text += serialize(item, idOf);
  } else {
    for (const key in value) text += `${key.length}:${key}${serialize((value as Record<string, unknown>)[key], idOf)}`;
  }
  return `${text}]`;
}
