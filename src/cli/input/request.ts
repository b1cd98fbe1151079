/** From flags and the files that they name, to a request. */
import { FORMATS, MODES, RETENTIONS, RUN_KINDS } from "../../contract/codes.ts";
import { quote } from "../../contract/error.ts";
import { parseRequest } from "../../contract/parse.ts";
import type { BuildRequest, Context } from "../../contract/requests.ts";
import type { Pairs, RequestFlags } from "../flags.ts";
import { didYouMean, Failure } from "../output/failure.ts";
import { readObject, readText } from "./files.ts";

export async function readRequest(flags: RequestFlags): Promise<BuildRequest> {
  refuseBadUsage(flags);
  const { agent, mode, model, tools, sessionKey, runKind, audience, plan, unattended, role } = flags;
  const { tenant, format, retention, known } = flags;
  const request = parseRequest({
    ...(flags.request !== undefined && (await readObject(flags.request))),
    ...given({ agent, mode, model, tools, sessionKey, runKind, audience, plan, unattended, role }),
    ...given({ tenant, format, retention, known }),
    ...(flags.context !== undefined && { context: await readObject(flags.context) }),
  });
  const budget = flags.budget?.map(([layer, tokens]) => [layer, Number(tokens)]) ?? [];
  return {
    ...request,
    budget: { ...request.budget, ...Object.fromEntries(budget) },
    context: await addContext(request.context ?? {}, flags),
  };
}

function refuseBadUsage(flags: RequestFlags): void {
  if (flags.agent === undefined && flags.request === undefined)
    throw new Failure(2, "give --agent <id>, or --request <file>");
  const paths = [flags.request, flags.context, flags.parent, flags.memory, ...(flags.file ?? [])];
  if (paths.filter((path) => path === "-").length > 1) throw new Failure(2, "only one flag can read stdin");

  const choices: [string, string | undefined, readonly string[]][] = [
    ["--mode", flags.mode, MODES],
    ["--run-kind", flags.runKind, RUN_KINDS],
    ["--audience", flags.audience, ["private", "shared"]],
    ["--format", flags.format, FORMATS],
    ["--retention", flags.retention, RETENTIONS],
  ];
  for (const [flag, typed, names] of choices) {
    if (typed !== undefined && !names.includes(typed))
      throw new Failure(2, `${flag}: ${quote(typed)} is not one of ${names.join(", ")}`, didYouMean(typed, names));
  }
}

async function addContext(context: Context, flags: RequestFlags): Promise<Context> {
  const files = [...(context.files ?? [])];
  for (const path of flags.file ?? []) files.push({ path, content: await readText(path) });
  const skills = flags.skill?.map(([name, description]) => ({ name, description })) ?? [];
  const entries = (pairs: Pairs = []): Record<string, string> => Object.fromEntries(pairs);
  return {
    files,
    skills: [...(context.skills ?? []), ...skills],
    memory: flags.memory === undefined ? context.memory : await readText(flags.memory),
    environment: { ...context.environment, ...entries(flags.env) },
    vars: { ...context.vars, ...entries(flags.var) },
    now: flags.now ?? context.now,
    notes: flags.notes ?? context.notes,
  };
}

function given(fields: Record<string, unknown>): Record<string, unknown> {
  return Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== undefined));
}
