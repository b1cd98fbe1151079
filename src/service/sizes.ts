/** About the memory that things hold, for the bounds of the memos. */

export function bytesOf(value: unknown): number {
  if (typeof value === "string") return 24 + Buffer.byteLength(value);
  if (typeof value !== "object" || value === null) return 8;
  return Object.values(value).reduce<number>((sum, item) => sum + bytesOf(item), 32);
}

/** A prompt's text as a string, which one curly quote makes two bytes a unit, and as the bytes that HTTP keeps beside it. */
export function bytesOfServed(text: string): number {
  return 64 + 2 * text.length + Buffer.byteLength(text);
}
