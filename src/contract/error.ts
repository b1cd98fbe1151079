import { ERROR_STATUS, type ErrorCode } from "./codes.ts";

export interface Issue {
  path: string;
  message: string;
}

/** A refusal that the caller can act on. Its message never holds prompt text. */
export class PromptgateError extends Error {
  override readonly name = "PromptgateError";
  readonly code: ErrorCode;
  readonly status: number;
  readonly issues: Issue[] | undefined;

  constructor(code: ErrorCode, message: string, issues?: Issue[]) {
    super(message);
    this.code = code;
    this.status = ERROR_STATUS[code];
    this.issues = issues;
  }
}

/** A refusal about one field of the request. */
export function fieldError(path: string, message: string, code: ErrorCode = "invalid-request"): PromptgateError {
  return new PromptgateError(code, `${path}: ${message}`, [{ path, message }]);
}

/** Shows a name from the caller in a message: short, on one line and well formed. */
export function quote(name: string): string {
  return JSON.stringify((name.length > 80 ? `${name.slice(0, 80)}…` : name).toWellFormed());
}

/** Lists the choices that exist, without letting a large catalog make a long message. */
export function listNames(names: Iterable<string>, most = 50): string {
  const all = [...names];
  return all.length > most ? `${all.slice(0, most).join(", ")} and ${all.length - most} more` : all.join(", ");
}
