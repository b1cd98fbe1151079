import type { WarningCode } from "../contract/codes.ts";
import type { Warning } from "../contract/replies.ts";

const MOST_WARNINGS = 100;

export function fileWarning(code: WarningCode, file: string, message: string, line?: number): Warning {
  return line === undefined
    ? { code, message: `${file}: ${message}`, file }
    : { code, message: `${file}:${line}: ${message}`, file, line };
}

/** Keeps a reply short, whatever was sent. */
export function capWarnings(warnings: Warning[]): Warning[] {
  const more = warnings.length - MOST_WARNINGS;
  if (more <= 0) return warnings;
  return [
    ...warnings.slice(0, MOST_WARNINGS),
    { code: "more-warnings", message: `${more} more warnings are left out.` },
  ];
}
