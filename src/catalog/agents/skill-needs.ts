/** What a skill says that it needs, and whether the agent's `host` has it. */
import * as z from "zod";
import { listNames } from "../../contract/error.ts";
import { Name } from "../../contract/fields.ts";
import { dataOf, type Fields } from "../../engine/files/front-matter.ts";

const EnvName = Name.regex(/^[^=\s]+$/, "must be a variable's name alone, never its value");

/** A field that is absent rules no skill out. */
export const Host = z.strictObject({
  os: Name.refine((name) => SYSTEMS.includes(systemOf(name)), "must be linux, darwin, win32 or the like").nullish(),
  bins: z.array(Name).nullish(),
  env: z.array(EnvName).nullish(),
});
export type Host = z.infer<typeof Host>;

/** It needs one of `os` and of `anyBins`, and all of `bins` and `env`. */
export type Needs = Record<"os" | "bins" | "anyBins" | "env", string[]>;

const SYSTEMS = ["linux", "darwin", "win32", "android", "freebsd", "openbsd", "netbsd", "sunos", "aix"];

/** As Node names it. */
function systemOf(name: string): string {
  return name
    .toLowerCase()
    .replace(/^(?:mac ?os|mac|osx)$/, "darwin")
    .replace(/^(?:windows|win)$/, "win32");
}

/** OpenClaw and its kin write these under `metadata.<their name>`. Hermes has `platforms` and `prerequisites`. */
export function needsIn(fields: Fields): Needs {
  const metadata = asObject(dataOf(fields, "metadata"));
  const blocks = [metadata, ...Object.values(metadata).map(asObject)];
  const requires = blocks.filter(({ always }) => always !== true).map(({ requires }) => asObject(requires));
  const prerequisites = asObject(dataOf(fields, "prerequisites"));
  const systems = names([...blocks.map(({ os }) => os), dataOf(fields, "platforms")]).map(systemOf);
  return {
    // `platforms` may as well list chat services.
    os: systems.filter((name) => SYSTEMS.includes(name)),
    bins: names([...requires.map(({ bins }) => bins), prerequisites.commands]),
    anyBins: names(requires.map(({ anyBins }) => anyBins)),
    env: names([...requires.map(({ env }) => env), prerequisites.env_vars]).filter(
      (it) => EnvName.safeParse(it).success,
    ),
  };
}

/** Some skills give their metadata as a string of JSON. */
function asObject(value: unknown): Record<string, unknown> {
  if (typeof value === "string") return asObject(value.startsWith("{") && dataOf(new Map([["json", value]]), "json"));
  return typeof value === "object" && value !== null ? (value as Record<string, unknown>) : {};
}

function names(lists: readonly unknown[]): string[] {
  return [...new Set(lists.flat().filter((it): it is string => Name.safeParse(it).success))];
}

/** Why a skill cannot run on the host, or undefined if it can. */
export function unmetNeed(needs: Needs, { os, bins, env }: Host): string | undefined {
  if (os && needs.os.length > 0 && !needs.os.includes(systemOf(os)))
    return `it is for ${listNames(needs.os)}, and host.os is ${os}`;
  const noBins = bins ? needs.bins.filter((name) => !bins.includes(name)) : [];
  if (noBins.length > 0) return `host.bins lacks ${listNames(noBins)}`;
  if (bins && needs.anyBins.length > 0 && !needs.anyBins.some((name) => bins.includes(name)))
    return `host.bins has none of ${listNames(needs.anyBins)}`;
  const noEnv = env ? needs.env.filter((name) => !env.includes(name)) : [];
  return noEnv.length > 0 ? `host.env lacks ${listNames(noEnv)}` : undefined;
}
