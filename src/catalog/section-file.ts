import * as z from "zod";
import { ACCESS_LEVELS } from "../contract/codes.ts";
import { SectionSettings } from "../contract/fields.ts";
import { splitFrontMatter } from "../engine/files/markdown.ts";
import { defineSection, gateFault, literalBody, type Role, type Section } from "../engine/sections.ts";
import { lineAt } from "../engine/text.ts";
import { fault } from "./fault.ts";
import type { Compile } from "./liquid.ts";
import { type Parsed, parseYaml, type SourceFile } from "./yaml.ts";

const SectionFrontMatter = SectionSettings.extend({ literal: z.boolean().nullish() });
const RoleFrontMatter = z.strictObject({ access: z.enum(ACCESS_LEVELS) });

export function parseSection(id: string, source: SourceFile, compile: Compile, variants: readonly string[]): Section {
  const { value, lineOf, body } = parseFile(source, SectionFrontMatter, "modes: [full, task]");
  const section = defineSection(
    id,
    value,
    value.literal ? literalBody(body.text) : compile(body, value.layer ?? "prefix"),
  );
  const wrong = gateFault(section, variants);
  if (wrong) throw fault(source.file, lineOf("when"), wrong);
  return { ...section, origin: { file: source.file, line: lineOf("modes") } };
}

export function parseRole(name: string, source: SourceFile, compile: Compile): Role {
  const { value, body } = parseFile(source, RoleFrontMatter, "access: read-only");
  return { name, access: value.access, body: compile(body, "prefix") };
}

/** Both halves are padded with blank lines, so that a line number in either is the file's own. */
function parseFile<T extends z.ZodType>(
  { file, text }: SourceFile,
  schema: T,
  example: string,
): Parsed<z.output<T>> & { body: SourceFile } {
  const { frontMatter, body } = splitFrontMatter(text);
  if (frontMatter === undefined)
    throw fault(file, 1, `must open with front matter between two lines of ---, such as \`${example}\``);
  const padded = (part: string, offset: number): SourceFile => ({
    file,
    text: "\n".repeat(lineAt(text, offset) - 1) + part,
  });
  return {
    ...parseYaml(padded(frontMatter, text.indexOf("---") + 4), schema),
    body: padded(body, text.length - body.length),
  };
}
