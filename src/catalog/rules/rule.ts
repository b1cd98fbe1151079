import * as z from "zod";
import { MODES } from "../../contract/codes.ts";
import { ModeField, Name, When } from "../../contract/fields.ts";
import { fault } from "../fault.ts";
import { parseYaml, type SourceFile } from "../yaml.ts";

const Phrases = z.array(z.string().min(1)).default([]);

const RuleSettings = z
  .strictObject({
    agents: z.array(Name).min(1).optional(),
    modes: z
      .array(ModeField)
      .min(1)
      .default([...MODES]),
    when: When.default({}),
    require: z.array(Name).default([]),
    forbid: z.array(Name).default([]),
    requireText: Phrases,
    forbidText: Phrases,
    check: z.enum(["unique-titles", "no-absent-tools"]).optional(),
  })
  .refine(
    (rule) =>
      rule.check || [rule.require, rule.forbid, rule.requireText, rule.forbidText].some((list) => list.length > 0),
    "needs one of require, forbid, requireText, forbidText and check",
  );

export interface Rule extends z.infer<typeof RuleSettings> {
  id: string;
  file: string;
  line: number;
}

/** A later file's rule replaces an earlier one of the same id, and `null` takes it away. */
export function parseRules(files: readonly SourceFile[], variants: readonly string[]): Rule[] {
  const rules = new Map<string, Rule>();
  for (const source of files) {
    const { value, lineOf } = parseYaml(source, z.record(Name, RuleSettings.nullable()));
    for (const [id, settings] of Object.entries(value)) {
      const unknown = settings?.when.variants?.find((name) => !variants.includes(name));
      if (unknown) throw fault(source.file, lineOf(id, "when", "variants"), `${id}: there is no variant "${unknown}"`);
      if (settings) rules.set(id, { ...settings, id, file: source.file, line: lineOf(id) });
      else if (!rules.delete(id)) throw fault(source.file, lineOf(id), `${id}: is empty, and takes away no rule`);
    }
  }
  return [...rules.values()];
}
