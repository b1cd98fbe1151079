/** The access file: a YAML list with one entry for each token. */
import { Document, isSeq } from "yaml";
import * as z from "zod";
import { type Footprint, readText } from "../catalog/disk.ts";
import { CatalogError, type Fault, faultsOf } from "../catalog/fault.ts";
import { parseYaml } from "../catalog/yaml.ts";
import { PERMISSIONS } from "../contract/codes.ts";
import { Name, Tenant } from "../contract/fields.ts";
import { normalizeLines } from "../engine/text.ts";
import { type Grant, sha256Of, TOKEN_FORM } from "./grant.ts";

const HASH = "must be the 64 hex digits of the token's SHA-256, and not the token";

/** A `tenant` or `agents` without a value is a fault. Were it taken for absent, the token would open more than was meant. */
export const Entry = z.strictObject({
  name: Name,
  sha256: z
    .string(HASH)
    .toLowerCase()
    .regex(/^[0-9a-f]{64}$/, HASH)
    .refine((it) => it !== sha256Of(""), "is the hash of an empty token"),
  tenant: z.string("must be a name. Put a number in quotes, and for no tenant remove the line").pipe(Tenant).optional(),
  agents: z.array(Name).min(1).optional(),
  can: z.array(z.enum(PERMISSIONS)).min(1),
});
export type Entry = z.infer<typeof Entry>;

/** A file that has only comments, or nothing, comes as an empty map. It lists no tokens. */
const Entries = z.preprocess(
  (value) => (JSON.stringify(value) === "{}" ? [] : value),
  z.array(Entry, "must be a list, in which each token's entry starts with `- name:`"),
);

/** Throws a `CatalogError`. `others` are the grants from elsewhere, whose tokens the file may not repeat. */
export function readAccessFile(footprint: Footprint, file: string, others: readonly Grant[]): Entry[] {
  try {
    const { value, lineOf } = parseYaml({ file, text: normalizeLines(readText(footprint, file)) }, Entries);
    const owners = new Map(others.map(({ sha256, name }) => [sha256, name]));
    const faults: Fault[] = [];
    for (const [at, { sha256, name }] of value.entries()) {
      const owner = owners.get(sha256);
      if (owner === undefined) owners.set(sha256, name);
      else faults.push({ file, line: lineOf(at, "sha256"), message: `${name} has the same token as ${owner}` });
    }
    if (faults.length > 0) throw new CatalogError(faults);
    return value;
  } catch (error) {
    // A token that was pasted into the file by mistake must not go on to the log.
    throw new CatalogError(faultsOf(error).map((it) => ({ ...it, message: it.message.replace(TOKEN_FORM, "pg_…") })));
  }
}

export function grantOf({ agents, ...entry }: Entry): Grant {
  return { ...entry, agents: agents && matcherOf(agents) };
}

/** `*` stands for any characters, and nothing else is special. */
function matcherOf(patterns: readonly string[]): RegExp {
  const sources = patterns.map((pattern) => pattern.split("*").map(RegExp.escape).join(".*"));
  return new RegExp(`^(?:${sources.join("|")})$`, "s");
}

/** `can` is required and comes last, so an entry that is cut short is refused rather than read without its tenant. */
export function writeEntry({ name, sha256, tenant, agents, can }: Entry): string {
  const document = new Document([{ name, sha256, tenant, agents, can }]);
  for (const list of [document.getIn([0, "agents"]), document.getIn([0, "can"])]) if (isSeq(list)) list.flow = true;
  return document.toString({ flowCollectionPadding: false, lineWidth: 0 });
}
