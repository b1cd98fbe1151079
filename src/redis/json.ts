/** Reading what is stored. An older or a newer release may have written it, or anyone else, so all of it is checked. */
import * as z from "zod";

/** Undefined if the text is not what `schema` says. Each of `upgrades` takes the value from one format to the next. */
export function readJson<T>(schema: z.ZodType<T>, text: string | null, upgrades: z.ZodType[] = []): T | undefined {
  try {
    return text ? schema.parse(upgrades.reduce((value, step) => step.parse(value), JSON.parse(text))) : undefined;
  } catch {
    return undefined;
  }
}

/** A list, without the items that this release cannot read. A newer one may know more codes. */
export function readableItems<T>(item: z.ZodType<T>): z.ZodType<T[]> {
  return z.array(item.optional().catch(undefined)).transform((items) => items.filter((it) => it !== undefined));
}
