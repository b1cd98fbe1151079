import type { WarningCode } from "../contract/codes.ts";
import type { Warning } from "../contract/replies.ts";

const MOST_WARNINGS = 100;

export function fileWarning(code: WarningCode, file: string, message: string, line?: number): Warning {
  return line === undefined
    ? { code, message: `${file}: ${message}`, file }
    : { code, message: `${file}:${line}: ${message}`, file, line };
}

export function unusedFile(path: string): Warning {
  return fileWarning("file-unused", path, "is taken by no section");
}

/** Keeps a reply short, whatever was sent, and hides no kind of warning. Its input may hold a list that it has capped. */
export function capWarnings(warnings: Warning[]): Warning[] {
  if (warnings.length <= MOST_WARNINGS) return warnings;
  const shown: Warning[] = [];
  const codes = new Set<WarningCode>();
  let more = 0;
  for (const warning of warnings) {
    if (warning.code === "more-warnings") more += Number.parseInt(warning.message, 10);
    else if (shown.length < MOST_WARNINGS || !codes.has(warning.code)) shown.push(warning);
    else more++;
    codes.add(warning.code);
  }
  return more > 0 ? [...shown, { code: "more-warnings", message: `${more} more warnings are left out.` }] : shown;
}
