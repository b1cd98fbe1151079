import type { ErrorCode } from "../contract/codes.ts";
import type { Issue } from "../contract/error.ts";

/** The service's own codes, and three for calls that it did not answer. */
export type ClientErrorCode = ErrorCode | "unreachable" | "timeout" | "invalid-reply";

export class PromptgateClientError extends Error {
  override readonly name = "PromptgateClientError";
  readonly code: ClientErrorCode;
  /** Undefined where no reply came. */
  readonly status: number | undefined;
  readonly issues: Issue[] | undefined;

  constructor(code: ClientErrorCode, message: string, details: { status?: number; issues?: Issue[] } & ErrorOptions) {
    super(message, details);
    this.code = code;
    this.status = details.status;
    this.issues = details.issues;
  }
}

/** An outage, as against a refusal of this request. */
export function isOutage(error: unknown): boolean {
  return error instanceof PromptgateClientError && (error.status === undefined || error.status >= 500);
}
