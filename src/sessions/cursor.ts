import { fieldError } from "../contract/error.ts";

export function writeCursor(position: string): string {
  return Buffer.from(position).toString("base64url");
}

/** Gives the first group of `form`, which says how one store spells a position. */
export function readCursor(cursor: string, form: RegExp): string {
  const position = Buffer.from(cursor, "base64url").toString();
  const found = writeCursor(position) === cursor ? form.exec(position)?.[1] : undefined;
  if (found === undefined) throw fieldError("cursor", "is not one that this service gave");
  return found;
}
