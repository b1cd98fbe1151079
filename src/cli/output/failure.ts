import { closestMatch } from "leven";
import { CatalogError, type Fault } from "../../catalog/fault.ts";
import { inertLine, paint } from "./terminal.ts";

/** Stops a command. Exit code 2 is for a command line that is wrong whatever the files hold. */
export class Failure extends Error {
  readonly exitCode: 1 | 2;
  readonly hint: string | undefined;

  constructor(exitCode: 1 | 2, message: string, hint?: string) {
    super(message);
    this.exitCode = exitCode;
    this.hint = hint;
  }
}

export function didYouMean(typed: string, names: readonly string[]): string | undefined {
  const maxDistance = Math.max(2, Math.floor(typed.length / 3));
  const nearest = closestMatch(typed.toLowerCase(), names, { maxDistance });
  return nearest && `Did you mean ${nearest}?`;
}

export function faultLine({ file, line, message }: Fault): string {
  return inertLine(`${file}:${line}: ${message}`);
}

export function fail(error: Error): void {
  const label = paint("red", "error:", process.stderr);
  const causes = error instanceof CatalogError ? error.faults.map(faultLine) : [inertLine(error.message)];
  const hint = error instanceof Failure && error.hint ? `(${inertLine(error.hint)})\n` : "";
  process.stderr.write(causes.map((cause) => `${label} ${cause}\n`).join("") + hint);
  process.exitCode = error instanceof Failure ? error.exitCode : 1;
}
