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

/** Keeps a reply short, whatever was sent, and hides no kind of warning. */
export function capWarnings(warnings: Warning[]): Warning[] {
  if (warnings.length <= MOST_WARNINGS) return warnings;
  const codes = new Set<WarningCode>();
  const shown = warnings.filter(({ code }, index) => {
    const isNewKind = !codes.has(code);
    codes.add(code);
    return index < MOST_WARNINGS || isNewKind;
  });
  const more = warnings.length - shown.length;
  return more > 0 ? [...shown, { code: "more-warnings", message: `${more} more warnings are left out.` }] : shown;
}
