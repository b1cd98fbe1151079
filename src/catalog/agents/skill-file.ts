import { parseDocument } from "yaml";
import { splitBlocks, splitFrontMatter } from "../../engine/files/markdown.ts";
import { lineAt, normalizeLines, oneLine } from "../../engine/text.ts";
import { finish } from "../../engine/work.ts";

export type SkillFile =
  { name: string | undefined; description: string; disabled: boolean } | { problem: string; line: number };

/** Far above any real skill's, and small enough that the YAML parser, which cannot pause, is quick. */
const LONGEST_FRONT_MATTER = 32 * 1024;

/**
 * Real skills' front matter is often not YAML (`description: Best for: logs`), and the tools that they were written for
 * load them all the same. So each field that we need is read by itself, and no other field can break it.
 */
export function parseSkillFile(raw: string): SkillFile {
  const whole = normalizeLines(raw);
  // A licence header may stand above the front matter.
  const text = whole.replace(/^\s*<!--[\s\S]*?-->/, "").trimStart();
  const line = lineAt(whole, whole.length - text.length);
  const { frontMatter, body } = splitFrontMatter(text);
  if (frontMatter === undefined && /^---\n+[\w-]+:/.test(text))
    return { problem: "its front matter has no closing ---", line };
  if (frontMatter !== undefined && frontMatter.length > LONGEST_FRONT_MATTER)
    return { problem: `its front matter is longer than ${LONGEST_FRONT_MATTER} characters`, line };

  const fields = readFields(frontMatter ?? "");
  const description = oneLine(fields.get("description") ?? "") || firstParagraph(body);
  if (!description) return { problem: "it has no description, and no text to take one from", line };
  // Whatever follows a word, on its line or below, is a comment or another field.
  const word = (key: string): string | undefined =>
    oneLine((fields.get(key) ?? "").replace(/(?:(?:^|\s)#|\n).*/s, "")) || undefined;
  return {
    name: word("name"),
    description,
    disabled: /^(?:true|yes|on|1)$/i.test(word("disable-model-invocation") ?? ""),
  };
}

const WANTED = ["name", "description", "disable-model-invocation"];
/** A key at the margin. The colon of an address that a description wraps onto is not one. */
const KEY = /^["']?([\p{L}\d_.$-]+)["']?\s*:(?!\/\/)/u;

function readFields(frontMatter: string): Map<string, string> {
  const values = new Map<string, string[]>();
  let lines: string[] = [];
  for (const line of frontMatter.split("\n")) {
    const [start, key] = KEY.exec(line) ?? [];
    if (start && key) {
      lines = [line.slice(start.length)];
      values.set(key.toLowerCase().replaceAll("_", "-"), lines);
    } else if (!line.startsWith("#")) lines.push(line);
  }
  // No key is at the margin where the whole block is indented or in braces.
  const whole = values.size === 0 || frontMatter.startsWith("{") ? yamlFields(frontMatter) : {};
  return new Map(WANTED.map((key) => [key, scalarText(whole[key]) ?? readValue(values.get(key) ?? [])]));
}

function readValue(lines: readonly string[]): string {
  const value = lines.join("\n").trim();
  // A plain value is taken whole, where YAML would end it at ` #`.
  if (!/^["'|>]/.test(value)) return value;
  return (
    scalarText(yamlFields(`value: ${value}`).value) ??
    value.replace(/^[|>][+-]?\n/, "").replace(/^(["'])(.*)\1$/s, "$2")
  );
}

function scalarText(value: unknown): string | undefined {
  return value === undefined || typeof value === "object" ? undefined : String(value);
}

function yamlFields(text: string): Record<string, unknown> {
  const document = parseDocument(text, { logLevel: "error", prettyErrors: false, uniqueKeys: false });
  try {
    return document.errors.length === 0 ? Object(document.toJS()) : {};
  } catch {
    return {};
  }
}

function firstParagraph(body: string): string | undefined {
  const prose = finish(splitBlocks(body.replace(/<!--[\s\S]*?(?:-->|$)/g, ""))).filter(({ kind }) => kind === "prose");
  const paragraph = prose.flatMap(({ text }) => text.split("\n\n")).find((text) => /[\p{L}\p{N}]/u.test(text));
  return paragraph && oneLine(paragraph);
}
