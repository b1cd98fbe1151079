import { isUtf8 } from "node:buffer";

export const NOT_TEXT = "is not UTF-8 text; save it as UTF-8";

/** A file's text without its BOM, or undefined if it is not UTF-8 text. */
export function decodeText(bytes: Uint8Array): string | undefined {
  // UTF-16 without a BOM is valid UTF-8, with a zero in every other byte.
  return isUtf8(bytes) && !bytes.includes(0) ? new TextDecoder().decode(bytes) : undefined;
}
