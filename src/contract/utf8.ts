import { getBOMEncoding } from "@exodus/bytes/encoding-lite.js";

export const NOT_TEXT = "is not UTF-8 text, or has a NUL byte; save it as UTF-8";

/** A file's text, by the WHATWG decode rule: UTF-8, unless a BOM says UTF-16. Undefined if the bytes are neither. */
export function decodeText(bytes: Uint8Array): string | undefined {
  try {
    const text = new TextDecoder(getBOMEncoding(bytes) ?? "utf-8", { fatal: true }).decode(bytes);
    // UTF-16 without a BOM is valid UTF-8, with a zero in every other byte.
    return text.includes("\0") ? undefined : text;
  } catch {
    return undefined;
  }
}
