import { parseDocument } from "yaml";
import { splitBlocks, splitFrontMatter } from "../../engine/files/markdown.ts";
import { normalizeLines, oneLine } from "../../engine/text.ts";
import { finish } from "../../engine/work.ts";

export type SkillFile =
  { name: string | undefined; description: string; disabled: boolean } | { problem: string; line: number };

/**
 * Real skills' front matter is often not YAML (`description: Best for: logs`), and the tools that they were written for
 * load them all the same. So each field that we need is read by itself, and no other field can break it.
 */
export function parseSkillFile(raw: string): SkillFile {
  const text = normalizeLines(raw);
  const { frontMatter, body } = splitFrontMatter(text);
  if (frontMatter === undefined && /^\n*---\n[\w-]+:/.test(text))
    return { problem: "its front matter has no closing ---", line: 1 };

  const fields = readFields(frontMatter ?? "");
  const description = fields.get("description") || firstParagraph(body);
  if (!description) return { problem: "it has no description, and no text to take one from", line: 1 };
  const word = (key: string): string | undefined =>
    fields
      .get(key)
      ?.replace(/(?:^| )#.*/, "")
      .trim() || undefined;
  return {
    name: word("name"),
    description,
    disabled: /^(?:true|yes|on)$/i.test(word("disable-model-invocation") ?? ""),
  };
}

/** A key at the margin, and its value down to the next such line. */
const FIELD = /^["']?(name|description|disable-model-invocation)["']? ?:(.*(?:\n(?![\w"'-]+ ?:(?:\s|$)|#).*)*)/gim;

function readFields(frontMatter: string): Map<string, string> {
  const fields = new Map<string, string>();
  for (const [, key = "", value = ""] of frontMatter.matchAll(FIELD)) {
    // A plain value is taken whole, where YAML would end it at ` #`.
    const parsed = /^\s*["'|>]/.test(value) ? yamlFields(`value: ${value}`).value : undefined;
    fields.set(key.toLowerCase(), oneLine(typeof parsed === "string" ? parsed : value));
  }
  if (fields.size > 0) return fields;
  return new Map(Object.entries(yamlFields(frontMatter)).map(([key, value]) => [key, oneLine(String(value ?? ""))]));
}

function yamlFields(text: string): Record<string, unknown> {
  const document = parseDocument(text);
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
