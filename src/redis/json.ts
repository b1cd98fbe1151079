import type * as z from "zod";

/** Anyone may have written to Redis, so what comes from it is checked. Undefined if it is not what `schema` says. */
export function readJson<T>(schema: z.ZodType<T>, text: string | null): T | undefined {
  try {
    return text ? schema.parse(JSON.parse(text)) : undefined;
  } catch {
    return undefined;
  }
}
