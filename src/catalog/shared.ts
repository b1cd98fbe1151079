import { join } from "node:path";
import { fingerprint } from "../engine/digest.ts";
import { splitFrontMatter } from "../engine/files/markdown.ts";
import { FALLBACK, normalizeModelId } from "../engine/models.ts";
import type { Body, Section } from "../engine/sections.ts";
import type { Templates } from "../engine/templates.ts";
import { byCodePoint } from "../engine/text.ts";
import type { Work } from "../engine/work.ts";
import { type Footprint, listFolder, look } from "./disk.ts";
import { CatalogError, type Fault, fault, faultsOf } from "./fault.ts";
import {
  inEach,
  markdownFiles,
  refuseNearMisses,
  refuseOtherFolder,
  SHIPPED,
  subfolders,
  TABLES,
  yamlFiles,
} from "./layout.ts";
import { type Compile, createCompiler } from "./liquid.ts";
import { parseRules, type Rule } from "./rules/rule.ts";
import { parseRole, parseSection } from "./section-file.ts";
import { parseCues, parseModelTable, parseToolTable } from "./tables.ts";
import type { SourceFile } from "./yaml.ts";

/** All of a catalog but its agents. */
export interface Shared {
  templates: Templates;
  rules: readonly Rule[];
  compile: Compile;
}

export function* loadShared(footprint: Footprint, roots: readonly string[]): Work<Shared> {
  for (const root of roots) {
    if (!look(footprint, root)?.isDirectory()) throw fault(root, 1, "is not a folder");
    refuseNearMisses(footprint, root);
  }
  const partials = markdownFiles(footprint, inEach(roots, "partials"));
  const sectionFiles = markdownFiles(footprint, inEach(roots, "sections"));
  const roleFiles = markdownFiles(footprint, inEach(roots, "roles"));
  const variantFiles = readVariants(footprint, roots);
  const [tools = [], models = [], rules = [], cues = []] = TABLES.map((name) => yamlFiles(footprint, roots, name));
  // After the near misses, whose messages say more.
  for (const root of roots) refuseOtherFolder(footprint, root);
  const variants = [...new Set([...variantFiles.keys(), FALLBACK])].sort(byCodePoint);
  const shipped = new Set(listFolder(footprint, join(SHIPPED, "sections")).map(({ name }) => name));
  const compile = createCompiler(partials);

  const faults: Fault[] = [];
  for (const { file, text } of partials.values()) {
    if (splitFrontMatter(text).frontMatter !== undefined)
      faults.push({ file, line: 1, message: "a partial is a body alone, and takes no front matter" });
  }
  const sections: Section[] = [];
  for (const [id, source] of sectionFiles) {
    yield;
    try {
      const section = parseSection(id, source, compile, variants);
      sections.push({
        ...section,
        builtin: shipped.has(`${id}.md`),
        variants: variantBodies(section, variantFiles, compile),
      });
    } catch (error) {
      faults.push(...faultsOf(error));
    }
  }
  for (const [id, { file }] of [...variantFiles.values()].flatMap((files) => [...files])) {
    if (!sectionFiles.has(id))
      faults.push({ file, line: 1, message: `is a variant of sections/${id}.md, which does not exist` });
  }
  if (faults.length > 0) throw new CatalogError(faults);

  const textsOf = (files: Map<string, SourceFile>): string[][] => [...files].map(([name, { text }]) => [name, text]);
  const hash = fingerprint([
    [partials, sectionFiles, roleFiles].map(textsOf),
    [...variantFiles].map(([name, files]) => [name, textsOf(files)]),
    [tools, models, rules, cues].map((files) => files.map(({ text }) => text)),
  ]);
  const opening = (name: string): Body => compile(partials.get(name) ?? { file: name, text: "" }, "prefix");
  const templates: Templates = {
    hash,
    sections,
    roles: new Map([...roleFiles].map(([name, source]) => [name, parseRole(name, source, compile)])),
    ...parseToolTable(tools),
    models: parseModelTable(models, variants),
    cues: parseCues(cues),
    cutMark: partials.get("cut-mark")?.text ?? "",
    updates: { instructions: opening("update"), context: opening("update-context") },
  };
  return { templates, rules: parseRules(rules, variants), compile };
}

/** A folder may be named as the vendor writes the model: `gpt-5.4` is `gpt-5-4`. */
function readVariants(footprint: Footprint, roots: readonly string[]): Map<string, Map<string, SourceFile>> {
  const names = subfolders(footprint, inEach(roots, "models"));
  const foldersOf = (variant: string): string[] =>
    roots.flatMap((root) =>
      names.flatMap((name) => (normalizeModelId(name) === variant ? join(root, "models", name) : [])),
    );
  return new Map(names.map(normalizeModelId).map((variant) => [variant, markdownFiles(footprint, foldersOf(variant))]));
}

function variantBodies(
  section: Section,
  variants: Map<string, Map<string, SourceFile>>,
  compile: Compile,
): Map<string, Body> {
  const bodies = new Map<string, Body>();
  for (const [variant, files] of variants) {
    const source = files.get(section.id);
    if (!source) continue;
    if (splitFrontMatter(source.text).frontMatter !== undefined) {
      throw fault(source.file, 1, `a variant is a body alone; its gate is in sections/${section.id}.md`);
    }
    bodies.set(variant, compile(source, section.layer));
  }
  return bodies;
}
