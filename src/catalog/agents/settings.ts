/** `agent.yaml`. */
import { homedir } from "node:os";
import { dirname, join, resolve } from "node:path";
import * as z from "zod";
import { AgentSettings, Name, Path, Scalar } from "../../contract/fields.ts";
import { toolNames } from "../../contract/typed-names.ts";
import { type Footprint, look } from "../disk.ts";
import { fault } from "../fault.ts";
import { yamlFiles } from "../layout.ts";
import { type Parsed, parseYaml } from "../yaml.ts";
import { Host } from "./skill-needs.ts";

const SHARE = "must be a number from 0 to 1, such as 0.1 for a tenth of the sessions";
const Rollout = z.strictObject({ agent: Name, share: z.number(SHARE).min(0, SHARE).max(1, SHARE) });

const AgentFile = z.strictObject({
  ...AgentSettings.shape,
  // A request's long number is refused. Here its digits are at hand, and are taken as they were typed.
  vars: z.record(Name, Scalar).nullish(),
  workspace: Path.nullish(),
  host: Host.nullish(),
  rollout: Rollout.nullish(),
});

export type SettingsFile = Parsed<z.output<typeof AgentFile>> & { file: string };

/** The last folder's file replaces the others. */
export function readSettings(footprint: Footprint, folders: readonly string[]): SettingsFile {
  const source = yamlFiles(footprint, folders, "agent").at(-1) ?? {
    file: join(folders.at(-1) ?? "", "agent.yaml"),
    text: "",
  };
  const parsed = parseYaml(source, AgentFile);
  const vars = parsed.value.vars ?? {};
  // Templates print these, and the numbers 01234 and 1.10 would come out as 1234 and 1.1.
  for (const [key, value] of Object.entries(vars)) {
    const typed = parsed.sourceOf("vars", key);
    if (typeof value === "number" && typed !== undefined && typed !== String(value)) vars[key] = typed;
  }
  parsed.value.tools &&= parsed.value.tools.flatMap<string | object>((tool) =>
    typeof tool === "string" ? toolNames([tool]) : [tool],
  );
  return { ...parsed, file: source.file };
}

export function findWorkspace(footprint: Footprint, { value, file, lineOf }: SettingsFile): string | undefined {
  if (!value.workspace) return undefined;
  const workspace = resolve(dirname(file), value.workspace.replace(/^~(?=\/|$)/, homedir()));
  if (!look(footprint, workspace)?.isDirectory())
    throw fault(file, lineOf("workspace"), `workspace: ${workspace} is not a folder`);
  return workspace;
}
