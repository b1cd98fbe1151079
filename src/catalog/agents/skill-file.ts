import { LONGEST_FRONT_MATTER, readFields, textOf, wordOf } from "../../engine/files/front-matter.ts";
import { splitBlocks, splitFrontMatter } from "../../engine/files/markdown.ts";
import { lineAt, normalizeLines, oneLine } from "../../engine/text.ts";
import { finish } from "../../engine/work.ts";
import { type Needs, needsIn } from "./skill-needs.ts";

export type SkillFile =
  | { name: string | undefined; description: string; disabledBy: string | undefined; needs: Needs }
  | { problem: string; line: number };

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
  const described = oneLine(textOf(fields, "description")) || firstParagraph(body);
  const description = [described, oneLine(textOf(fields, "when-to-use"))].filter(Boolean).join(" ");
  if (!description) return { problem: "it has no description, and no text to take one from", line };
  const isDisabled = /^(?:true|yes|on|1)$/i.test(wordOf(fields, "disable-model-invocation"));
  return {
    name: wordOf(fields, "name") || undefined,
    description,
    disabledBy: isDisabled ? "disable-model-invocation" : implicitUseForbidden(frontMatter ?? ""),
    needs: needsIn(fields),
  };
}

/** Codex's setting, if this YAML has it at any depth. */
export function implicitUseForbidden(yaml: string): string | undefined {
  const forbids =
    /(?:^[ \t\xa0]*|[{,] ?)["']?allow[_-]implicit[_-]invocation["']?\s?:\s{0,20}["']?(?:false|no|off)\b/im;
  return forbids.test(yaml) ? "allow_implicit_invocation: false" : undefined;
}

function firstParagraph(body: string): string | undefined {
  const prose = finish(splitBlocks(body.replace(/<!--[\s\S]*?(?:-->|$)/g, ""))).filter(({ kind }) => kind === "prose");
  const paragraph = prose.flatMap(({ text }) => text.split("\n\n")).find((text) => /[\p{L}\p{N}]/u.test(text));
  return paragraph && oneLine(paragraph);
}
