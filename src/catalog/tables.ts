/** `tools.yaml`, `models.yaml` and `cues.yaml`. Each takes the shipped file, then the operator's. */
import * as z from "zod";
import { CacheFacts, Gateway } from "../cache/facts.ts";
import { CAPABILITIES, type Capability } from "../contract/codes.ts";
import { Name } from "../contract/fields.ts";
import { CUE_LISTS, type CueList, type Cues, createCues, fold } from "../engine/classify/cues.ts";
import { type ModelFacts, type ModelTable, normalizeModelId } from "../engine/models.ts";
import type { KnownTools } from "../engine/tools/filter.ts";
import { parseYaml, type SourceFile } from "./yaml.ts";

const CURLY_QUOTES = "has curly quotes, which YAML takes for letters: use straight ones, or none";
const isUnquoted = (text: string): boolean => !/^‘|[“”„]/.test(text);

/** YAML reads `- a, b` and `“a”` as one name each, which no tool or model would ever match. */
const TableName = Name.refine(isUnquoted, CURLY_QUOTES).regex(
  /^[^,;，、；]*$/,
  "must be one name: give each its own entry",
);

const ToolsFile = z.partialRecord(z.enum([...CAPABILITIES, "read-only"]), z.array(TableName));

/** An operator's names add to the shipped ones, and are preferred to them. */
export function parseToolTable(files: readonly SourceFile[]): KnownTools {
  const tools = new Map<string, { name: string; capability: Capability; rank: number }>();
  const readOnlyTools = new Set<string>();
  for (const source of files.toReversed()) {
    const { "read-only": readOnly = [], ...byCapability } = parseYaml(source, ToolsFile).value;
    for (const name of readOnly) readOnlyTools.add(name.toLowerCase());
    for (const [capability, names] of Object.entries(byCapability) as [Capability, string[]][]) {
      for (const name of names) {
        if (!tools.has(name.toLowerCase())) tools.set(name.toLowerCase(), { name, capability, rank: tools.size });
      }
    }
  }
  return { tools, readOnlyTools };
}

const ModelEntry = CacheFacts.extend({ tokenFactor: z.number().min(0.1).max(10), exactTokens: z.boolean() }).partial();
const ModelsFile = z.strictObject({
  aliases: z.record(TableName, TableName).nullish(),
  gateways: z.record(TableName, Gateway).nullish(),
  models: z.record(TableName, ModelEntry).nullish(),
});

export function parseModelTable(files: readonly SourceFile[], variants: readonly string[]): ModelTable {
  const aliases = new Map<string, string>();
  const facts = new Map<string, Partial<ModelFacts>>();
  const gateways = new Map<string, Gateway>();
  for (const source of files) {
    const { value } = parseYaml(source, ModelsFile);
    for (const [name, entry] of Object.entries(value.models ?? {})) {
      const id = normalizeModelId(name);
      facts.set(id, { ...facts.get(id), ...entry });
      // An operator's entry for `claude-opus-latest` would never be read while the shipped alias led past it.
      aliases.delete(id);
    }
    const shipped = new Map(aliases);
    for (const [alias, name] of Object.entries(value.aliases ?? {})) {
      const id = normalizeModelId(name);
      aliases.set(normalizeModelId(alias), shipped.get(id) ?? id);
    }
    for (const [name, entry] of Object.entries(value.gateways ?? {})) {
      const start = name.toLowerCase();
      gateways.set(start, { ...gateways.get(start), ...entry });
    }
  }
  return { aliases, facts, gateways, variants };
}

const LONGEST_CUE = 60;
const splitCues = (entry: string): string[] => entry.split(/[,，、]/).flatMap((cue) => (fold(cue) ? cue.trim() : []));
const CueEntry = z
  .string()
  .regex(/^[^;；]*$/, "must have commas between its cues, and no semicolon")
  .refine(isUnquoted, CURLY_QUOTES)
  .refine(
    (entry) => splitCues(entry).every((cue) => cue.length <= LONGEST_CUE),
    `has a cue of more than ${LONGEST_CUE} characters`,
  );
const CuesFile = z.partialRecord(z.enum(CUE_LISTS), z.array(CueEntry).nullish());

/** An operator's cues add to the shipped ones. */
export function parseCues(files: readonly SourceFile[]): Cues {
  const lists = files.flatMap((source) => Object.entries(parseYaml(source, CuesFile).value));
  return createCues(
    lists.flatMap(([list, entries]) =>
      (entries ?? []).flatMap(splitCues).map((cue): [CueList, string] => [list as CueList, cue]),
    ),
  );
}
