/** Names as people type them. YAML reads `- a, b` and `“a”` as one name each, which no tool or model would match. */
import { LIMITS } from "./limits.ts";

/** Without the quotes, spaces and commas around it. */
export function bareName(typed: string): string {
  return /[^\s"'‘’“”„,;](?:.*[^\s"'‘’“”„,;])?/s.exec(typed)?.[0] ?? "";
}

/** An entry that is too long gets refused, so no time goes into splitting all of it. */
export function toolNames(entries: readonly string[]): string[] {
  return entries.flatMap((entry) => entry.split(/[,;，、；]/, LIMITS.nameLength).map(bareName)).filter(Boolean);
}

/** A comma with letters close on both sides stays, since some routers write one model as `provider,model`. */
export function modelNames(entry: string): string[] {
  return entry
    .split(/[;，、；]|,(?!\w)|(?<!\w),/)
    .map(bareName)
    .filter(Boolean);
}
