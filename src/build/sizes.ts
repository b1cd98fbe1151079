import { detach } from "../engine/text.ts";

/** The most memory that plain data holds, for the bounds of the memos. One curly quote doubles the size of a string. */
export function bytesOf(value: unknown): number {
  if (typeof value === "string") return 24 + 2 * value.length;
  if (typeof value !== "object" || value === null) return 8;
  return Object.values(value).reduce<number>((sum, item) => sum + bytesOf(item), 32);
}

/** A copy of plain data that holds no more than `bytesOf` counts. A trimmed string keeps all of the untrimmed one alive. */
export function detached<T>(value: T): T {
  if (typeof value === "string") return detach(value) as T;
  if (typeof value !== "object" || value === null) return value;
  if (Array.isArray(value)) return value.map(detached) as T;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, detached(item)])) as T;
}
