import { type Entry, readAccessFile } from "../../access/file.ts";
import { createFootprint } from "../../catalog/disk.ts";
import { faultsOf } from "../../catalog/fault.ts";
import { CatalogError, type CatalogReply, createPromptgate, type Fault } from "../../service/index.ts";
import type { CatalogFlags } from "../flags.ts";
import { faultLine } from "../output/failure.ts";
import { paint, print, printJson, printWarnings } from "../output/terminal.ts";
import { counted } from "../output/words.ts";

export async function check({ templates, access, json }: CatalogFlags & { access?: string }): Promise<void> {
  const checked = await load(templates, true);
  const ofCatalog = checked instanceof CatalogError ? checked.faults : faultsOfAgents(checked);
  // A catalog that only breaks a rule still loads, and its warnings may be the explanation.
  const loaded = ofCatalog.length > 0 ? await load(templates, false) : checked;
  const { agents = [], variants = [], roles = [], warnings = [] } = loaded instanceof CatalogError ? {} : loaded;
  const { tokens, faults: ofAccess } = checkAccess(access);
  const faults = [...ofCatalog, ...ofAccess];
  const ok = faults.length === 0;
  if (!ok) process.exitCode = 1;
  if (json) return printJson({ ok, faults, warnings, agents, variants, roles, tokens });

  printWarnings(warnings);
  const warned = counted(warnings.length, "warning");
  if (!ok) return print([...faults.map(faultLine), paint("red", `${counted(faults.length, "fault")}, ${warned}.`)]);
  const sizes = [counted(agents.length, "agent"), counted(variants.length, "variant"), counted(roles.length, "role")];
  if (tokens) sizes.push(counted(tokens.length, "token"));
  const subject = templates === undefined ? "The shipped catalog" : "The catalog";
  print([`${paint("green", `${subject} is sound:`)} ${sizes.join(", ")}, ${warned}.`]);
}

function checkAccess(file: string | undefined): { tokens?: Omit<Entry, "sha256">[]; faults: readonly Fault[] } {
  if (file === undefined) return { faults: [] };
  try {
    return { tokens: readAccessFile(createFootprint(), file, []).map(({ sha256: _, ...entry }) => entry), faults: [] };
  } catch (error) {
    return { faults: faultsOf(error) };
  }
}

function faultsOfAgents({ heldBack }: CatalogReply): Fault[] {
  return heldBack.flatMap(({ agent, faults }) => faults.map((fault) => ({ ...fault, agent })));
}

async function load(templates: string | undefined, rules: boolean): Promise<CatalogReply | CatalogError> {
  try {
    return (await createPromptgate({ templates, rules })).catalog();
  } catch (error) {
    if (error instanceof CatalogError) return error;
    throw error;
  }
}
