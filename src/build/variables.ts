/** The variables that an agent's templates expect from a request, so that a preview can ask for them. */
import { PromptgateError } from "../contract/error.ts";
import type { Call } from "../engine/call.ts";
import { flatten } from "../engine/scalars.ts";

const VARIABLE = /^context\.(vars|environment)\.([^.]+)/;

/** As paths, such as `context.vars.name`. */
export function variablesOf({ agent }: Call): string[] {
  const sections = Object.values(agent.sections)
    .flat()
    .filter(({ excluded }) => !excluded);
  const reads = sections.flatMap(({ body, variants }) => [body, ...variants.values()]).flatMap((body) => body.reads);
  return [...new Set(reads.flatMap((path) => VARIABLE.exec(path)?.[0] ?? []))];
}

/** Rendering stops at the first missing variable. This names all of them, so that one more try is enough. */
export function withMissingVariables(error: unknown, call: Call): unknown {
  if (!(error instanceof PromptgateError) || error.code !== "render-failed") return error;
  const failed = /undefined variable: (.+)$/.exec(error.message)?.[1];
  if (!failed || !VARIABLE.test(failed)) return error;

  function isMissing(path: string): boolean {
    const [, group, name = ""] = VARIABLE.exec(path) ?? [];
    return !Object.hasOwn(flatten(call.request.context?.[group as "vars" | "environment"]), name);
  }
  const others = variablesOf(call).filter((path) => path !== failed && isMissing(path));
  return new PromptgateError(error.code, error.message, [
    { path: failed, message: "is required" },
    ...others.map((path) => ({ path, message: "may be needed too" })),
  ]);
}
