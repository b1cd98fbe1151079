/** `tools.yaml`, `models.yaml` and `cues.yaml`. Each takes the shipped file, then the operator's. */
import * as z from "zod";
import { CacheFacts, Gateway } from "../cache/facts.ts";
import { CAPABILITIES, type Capability } from "../contract/codes.ts";
import { Name } from "../contract/fields.ts";
import { bareName, modelNames, toolNames } from "../contract/typed-names.ts";
import { CUE_LISTS, type CueList, type Cues, createCues, fold } from "../engine/classify/cues.ts";
import { type ModelFacts, type ModelTable, normalizeModelId } from "../engine/models.ts";
import type { KnownTools } from "../engine/tools/filter.ts";
import { parseYaml, type SourceFile } from "./yaml.ts";

const ToolsFile = z.partialRecord(z.enum([...CAPABILITIES, "read-only"]), z.array(Name).overwrite(toolNames));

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

const byModel = <T>(entries: Record<string, T> | null | undefined): [string, T][] =>
  Object.entries(entries ?? {}).flatMap(([key, value]) => modelNames(key).map((name): [string, T] => [name, value]));

/** Nobody gives these to three decimals, so `1.024` has a point between its thousands. */
const WHOLE_NUMBERS = ["cacheMinimum", "shortLifetime", "longLifetime"] as const;
const WITH_THOUSANDS_POINT = /^[1-9]\d{0,2}\.\d{3}$/;

const ModelEntry = CacheFacts.extend({ tokenFactor: z.number().min(0.1).max(10), exactTokens: z.boolean() }).partial();
const ModelsFile = z.strictObject({
  aliases: z.record(Name, Name).nullish(),
  gateways: z.record(Name, Gateway).nullish(),
  models: z.record(Name, ModelEntry).nullish(),
});

export function parseModelTable(files: readonly SourceFile[], variants: readonly string[]): ModelTable {
  const aliases = new Map<string, string>();
  const facts = new Map<string, Partial<ModelFacts>>();
  const gateways = new Map<string, Gateway>();
  for (const source of files) {
    const { value, sourceOf } = parseYaml(source, ModelsFile);
    for (const [key, entry] of Object.entries(value.models ?? {})) {
      for (const field of WHOLE_NUMBERS) {
        const typed = sourceOf("models", key, field) ?? "";
        if (WITH_THOUSANDS_POINT.test(typed)) entry[field] = Number(typed.replace(".", ""));
      }
    }
    for (const [name, entry] of byModel(value.models)) {
      const id = normalizeModelId(name);
      facts.set(id, { ...facts.get(id), ...entry });
      // An operator's entry for `claude-opus-latest` would never be read while the shipped alias led past it.
      aliases.delete(id);
    }
    const shipped = new Map(aliases);
    for (const [alias, name] of byModel(value.aliases)) {
      const id = normalizeModelId(bareName(name));
      aliases.set(normalizeModelId(alias), shipped.get(id) ?? id);
    }
    for (const [name, entry] of byModel(value.gateways)) {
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
  .regex(/^(?!‘)[^“”„]*$/, "has curly quotes, which YAML takes for letters: use straight ones, or none")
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
