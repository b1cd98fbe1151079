import * as z from "zod";
import { PROVIDER_FORMATS } from "./codes.ts";
import { fieldError, PromptgateError } from "./error.ts";
import { formatPath, listProblems } from "./issues.ts";
import { LIMITS } from "./limits.ts";
import { BuildRequest, UsageRequest } from "./requests.ts";

/** Returns the value that the schema makes of `input`, or throws an error that names each bad field. */
export function parse<T extends z.ZodType>(schema: T, input: unknown): z.output<T> {
  const result = schema.safeParse(input);
  if (result.success) return result.data;
  const problems = listProblems(result.error.issues, input);
  const issues = problems.map(({ path, message }) => ({ path: formatPath(path) || "body", message }));
  throw new PromptgateError(
    problems.some((problem) => problem.overLimit) ? "limit-exceeded" : "invalid-request",
    issues.map(({ path, message }) => `${path}: ${message}`).join("; "),
    issues,
  );
}

const CompiledRequest = z.compile(BuildRequest);

export function parseUsageRequest(input: unknown): UsageRequest {
  refuseOversize(input, "");
  return parse(UsageRequest, input);
}

export function parseRequest(input: unknown): BuildRequest {
  refuseOversize(input, "");
  const request = parse(CompiledRequest, input);
  if (request.known && (request.format ?? "parts") !== "parts") throw fieldError("known", 'needs the format "parts"');
  if (request.after && !PROVIDER_FORMATS.some((format) => format === request.format))
    throw fieldError("after", `needs a provider's format: one of ${PROVIDER_FORMATS.join(", ")}`);
  return request;
}

const MOST_ENTRIES = new Map<string, number>([
  ["tools", LIMITS.tools],
  ["disabledTools", LIMITS.tools],
  ["skills", LIMITS.skills],
  ["pinnedSkills", LIMITS.skills],
  ["files", LIMITS.files],
  ["sections", LIMITS.sections],
  ["omit", LIMITS.sections],
  ["gates", LIMITS.gates],
  ["reports", LIMITS.reports],
  ["vars", LIMITS.scalars],
  ["environment", LIMITS.scalars],
]);

/** Zod reads every entry before it looks at a length, and spends microseconds on each bad one. So sizes go first. */
function refuseOversize(holder: unknown, base: string): void {
  if (typeof holder !== "object" || holder === null || Array.isArray(holder)) return;
  for (const field in holder) {
    const value = (holder as Record<string, unknown>)[field];
    if (typeof value !== "object" || value === null) continue;
    const most = MOST_ENTRIES.get(field);
    if (most === undefined) {
      if (base === "") refuseOversize(value, `${field.slice(0, 80)}.`);
    } else if ((Array.isArray(value) ? value : Object.keys(value)).length > most) {
      throw fieldError(base + field, `has more than ${most} entries`, "limit-exceeded");
    } else if (Array.isArray(value)) {
      const at = value.findIndex(hasTooManyFields);
      if (at !== -1)
        throw fieldError(`${base}${field}.${at}`, `has more than ${LIMITS.entryFields} fields`, "limit-exceeded");
    }
  }
}

function hasTooManyFields(entry: unknown): boolean {
  return typeof entry === "object" && Object.keys(entry ?? {}).length > LIMITS.entryFields;
}
