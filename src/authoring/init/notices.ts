/** Lines of a long prompt that should not stay as they are in a shared, literal prefix. */
import { findImports, looksLikeFile } from "../../engine/files/imports.ts";
import { splitBlocks } from "../../engine/files/markdown.ts";
import { oneLine } from "../../engine/text.ts";
import { finish } from "../../engine/work.ts";

export interface Notice {
  kind: "private" | "comment" | "date" | "user" | "placeholder" | "import";
  line: number;
  text: string;
}

const MONTH = "(?:Jan|Feb|Mar|Apr|May|June?|July?|Aug|Sept?|Oct|Nov|Dec)(?:uary|ruary|ch|il|ust|ember|ober)?";
const anyOf = (...patterns: string[]): RegExp => new RegExp(patterns.join("|"), "u");

const SIGNS: [Notice["kind"], RegExp][] = [
  [
    "date",
    anyOf(
      String.raw`(?<![\w/-])20\d\d[-/]\d\d?[-/]\d\d?(?!\d)|(?<![\w./])\d\d?[./]\d\d?[./]20\d\d\b`,
      String.raw`\b${MONTH}\.? \d\d?(?:st|nd|rd|th)?,? 20\d\d\b|\b\d\d?(?:st|nd|rd|th)? ${MONTH},? 20\d\d\b`,
      String.raw`\b(?:[Tt]oday is|[Tt]oday['’]s date|[Cc]urrent (?:[Dd]ate|[Tt]ime)(?: and [Tt]ime)?\**(?::| is))`,
      String.raw`20\d\d ?[年년] ?\d\d? ?[月월]|今天是|[当當]前(?:日期|时间|時間)[:：是]`,
    ),
  ],
  [
    "user",
    anyOf(
      String.raw`\b(?:[Uu]ser|[Cc]ustomer|[Cc]lient|[Oo]wner)(?:['’]s)?[ _]?[Nn]ame\**(?::| is)`,
      String.raw`\b(?:(?:[Tt]he|[Yy]our|[Cc]urrent) (?:user|customer) is(?: called| named)?|(?:talking|speaking|chatting) (?:to|with)|logged in as) \p{Lu}`,
      String.raw`^[-* ]*(?:Current [Uu]ser|Name)\**:[* ]*\p{Lu}`,
      "用[户戶](?:的)?(?:名字|姓名|名)[:：是叫]|用[户戶]叫|^[-* ]*姓名[*]*[:：][* ]*[^* ]",
    ),
  ],
  ["placeholder", /\{\{ ?[\w.]+ ?\}\}|\$\{[\w.]+\}|\{\w{0,40}(?:date|time|user|name)\w{0,40}\}/i],
];

export function findNotices(text: string): Notice[] {
  const imports = finish(findImports(text));
  return text.split("\n").flatMap((content, index) => {
    const line = index + 1;
    for (const [kind, sign] of SIGNS) {
      const at = content.search(sign);
      if (at !== -1) return { kind, line, text: excerpt(content, at) };
    }
    // A line alone cannot tell that it is inside a code fence.
    const imported = [...finish(findImports(content)).keys()].find((path) => imports.has(path) && looksLikeFile(path));
    return imported ? { kind: "import" as const, line, text: `@${imported}` } : [];
  });
}

function excerpt(line: string, at: number): string {
  const [start, end] = [at > 30 ? at - 20 : 0, at + 50];
  return `${start > 0 ? "…" : ""}${line.slice(start, end).trim()}${end < line.length ? "…" : ""}`.toWellFormed();
}

export function commentNotices(text: string): Notice[] {
  let line = 1;
  return finish(splitBlocks(text)).flatMap((block) => {
    const notice: Notice = { kind: "comment", line, text: excerpt(oneLine(block.text), 0) };
    line += block.text.split("\n").length - 1;
    return block.kind === "comment" ? notice : [];
  });
}
