/** About the memory that plain data holds, for the bounds of the memos. */
export function bytesOf(value: unknown): number {
  if (typeof value === "string") return 24 + Buffer.byteLength(value);
  if (typeof value !== "object" || value === null) return 8;
  return Object.values(value).reduce<number>((sum, item) => sum + bytesOf(item), 32);
}
