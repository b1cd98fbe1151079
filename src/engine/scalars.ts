import type { Scalars } from "../contract/fields.ts";
import { byCodePoint, oneLine } from "./text.ts";

export type Flat = Record<string, string | number | boolean>;

/** A map as a template sees it: sorted by key, without nulls, each key and value on one line. */
export function flatten(scalars: Scalars | null | undefined): Flat {
  return Object.fromEntries(
    Object.entries(scalars ?? {})
      .sort(([a], [b]) => byCodePoint(a, b))
      .flatMap(([key, value]) =>
        value === null ? [] : [[oneLine(key), typeof value === "string" ? oneLine(value) : value]],
      ),
  );
}
