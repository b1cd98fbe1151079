import type * as z from "zod";
import { quote } from "./error.ts";

export interface Problem {
  path: PropertyKey[];
  message: string;
  /** A size or count went past what the schema allows. */
  overLimit: boolean;
}

const MOST_PROBLEMS = 10;

/** Restates Zod's issues so that each names one field, and the value where it is not one of a list. */
export function listProblems(issues: readonly z.core.$ZodIssue[], input: unknown, base: PropertyKey[] = []): Problem[] {
  return issues
    .slice(0, MOST_PROBLEMS)
    .flatMap((issue) => problemsOf(issue, [...base, ...issue.path], input))
    .slice(0, MOST_PROBLEMS);
}

function problemsOf(issue: z.core.$ZodIssue, path: PropertyKey[], input: unknown): Problem[] {
  const problem = (message: string, at = path): Problem => ({ path: at, message, overLimit: issue.code === "too_big" });
  if (issue.code === "unrecognized_keys") {
    return issue.keys.slice(0, MOST_PROBLEMS).map((key) => problem("is not a known field", [...path, key]));
  }
  const value = path.reduce<unknown>(
    (parent, key) => (parent as Record<PropertyKey, unknown> | undefined)?.[key],
    input,
  );
  if (value === undefined) return [problem("is required")];
  if (issue.code === "invalid_value") {
    return [problem(`${typeof value === "string" ? quote(value) : "this"} is not one of ${issue.values.join(", ")}`)];
  }
  if (issue.code === "invalid_key") return issue.issues.map(({ message }) => problem(message));
  if (issue.code === "invalid_union") {
    const meant = issue.errors.find((branch) => branch.some((it) => it.path.length > 0 || it.code !== "invalid_type"));
    if (meant) return listProblems(meant, input, path);
  }
  return [problem(issue.message)];
}

/** `["tools", 2, "name"]` reads as `tools.2.name`. */
export function formatPath(path: readonly PropertyKey[]): string {
  return path.map((key) => quote(String(key)).slice(1, -1)).join(".");
}
