/** Finds where an agent's own text says who it is. */
import { type CueList, type Cues, cuesAt, fold } from "./cues.ts";

/** A name further down is as likely to be the user's, or a colleague's. */
const OPENING_LINES = 20;
const LONGEST_LINE = 400;
const LONGEST_NAME = 40;
const FIELD = /^[^\p{L}]*([\p{L} ]{1,20})[*_ ]*(?:[:：|]|$)[*_ ]*(.*)/u;
/** The words up to the first punctuation or emoji. A full stop or a hyphen inside a name belongs to it. */
const NAME = /^[\s"'“「『*_`]*([\p{L}\p{N}](?:[\p{L}\p{M}\p{N} ]|[.'’_-](?=[\p{L}\p{N}]))*)(.*)/u;

function openingLines(text: string): string[] {
  const lines = text.split("\n", 4 * OPENING_LINES).filter((line) => line.trim());
  return lines.slice(0, OPENING_LINES).map((line) => line.slice(0, LONGEST_LINE));
}

function opensWith(text: string, list: CueList, cues: Cues): { cue: string; end: number } | undefined {
  return cuesAt(fold(text), 0, cues).findLast((it) => it.list === list);
}

/** What follows "You are", "I am" and their like at the start of a line. */
function afterIntroduction(line: string, cues: Cues): string | undefined {
  const text = line
    .slice(0, LONGEST_LINE)
    .replace(/^(?:[^\p{L}<]|<[^<>]*>)+/u, "")
    .normalize();
  const introduction = opensWith(text, "introductions", cues);
  return introduction && text.slice(introduction.end);
}

/** "You are a billing assistant" and "You are Ada" say who the agent is. "You are free to" does not. */
export function isIntroduction(line: string, cues: Cues): boolean {
  const rest = afterIntroduction(line, cues)?.replace(/^[\s*_"“]+/, "");
  if (!rest || opensWith(rest, "notNames", cues)) return false;
  return !/^\p{Ll}/u.test(rest) || !!(opensWith(rest, "articles", cues) ?? nameInSentence(line, cues));
}

/** From a field such as `- **Name:** Molly`, or else from a sentence such as "You are Molly, a …". */
export function findName(texts: readonly string[], cues: Cues): string | undefined {
  const files = texts.map(openingLines);
  const inFields = files.flatMap((lines) => lines.map((line, at) => nameInField(line, lines[at + 1] ?? "", cues)));
  return (
    inFields.find(Boolean) ?? files.flatMap((lines) => lines.map((line) => nameInSentence(line, cues))).find(Boolean)
  );
}

function nameInField(line: string, next: string, cues: Cues): string | undefined {
  const [, label = "", value] = FIELD.exec(line) ?? [];
  if (opensWith(label, "nameLabels", cues)?.end !== fold(label).length) return undefined;
  const below = line.startsWith("#") || /^\s+[^\s*+-]/.test(next) ? next : "";
  // A template's hint, as in `_(pick one)_` or `{{name}}`, does not match.
  const name = NAME.exec(value || below)?.[1]?.trim();
  return name && name.length <= LONGEST_NAME && !opensWith(name, "notNames", cues) ? name : undefined;
}

function nameInSentence(line: string, cues: Cues): string | undefined {
  const [, words = "", rest = ""] = NAME.exec(afterIntroduction(line, cues) ?? "") ?? [];
  const name = words.trim();
  if (!name || name.split(" ").length > 3 || opensWith(name, "articles", cues) || opensWith(name, "notNames", cues))
    return undefined;
  if (
    name.split(" ").every((word) => /^[\p{Lu}\p{N}]/u.test(word)) &&
    /^[\p{Script=Latin}\p{Script=Cyrillic}\P{L}]+$/u.test(name)
  )
    return name.length <= LONGEST_NAME ? name : undefined;
  // With no capital to mark it, a name shows by what follows: "I am nanobot, a …", but not "I am calm, exact and …".
  const isOneWord = !name.includes(" ") && name.length <= (/[a-z]/.test(name) ? LONGEST_NAME : 5);
  const apposition = /^[^\p{L}.。]*[,，、—–]\P{L}*(.*)/u.exec(rest)?.[1] ?? "";
  return isOneWord && opensWith(apposition, "articles", cues) ? name : undefined;
}
