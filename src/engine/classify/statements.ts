/** Reads the text under a heading, one paragraph, list item or table row at a time. */
import type { Block } from "../files/markdown.ts";
import type { Work } from "../work.ts";
import { type CueList, type Cues, type Found, findCues } from "./cues.ts";
import { isDuty } from "./duties.ts";

export interface Statement {
  /** As it is written, with its line break. */
  text: string;
  /** What introduces it: "Never:" above a list, an outer list item, or the head of its table. */
  lead: Statement | undefined;
  isItem: boolean;
  /** The cues in all of its sentences. */
  found: Found;
  /** The cues that show that it sets a limit. */
  limit: string | undefined;
  /** It sets a duty or a limit that is not about manner, so a job needs it under any heading. */
  bindsJobs: boolean;
  /** It forbids something, though no cue says that the thing is harmful. */
  mayBeLimit: boolean;
  /** Most of it is in quotes, as an example of what to say. */
  isSpeech: boolean;
}

const ITEM = /^\s*(?:[-*+•>]\s|\d{1,3}[.)、]|\||[❌✅🚫⛔])/u;
const IS_LABEL = /[:：][*_ ]{0,4}$|^\*\*[^*]{1,80}\*\*$/;
const QUOTED = /"[^"]{1,200}"|“[^“”]{1,200}”|「[^「」]{1,200}」/g;
/** A full stop inside a word, as in `.env`, or inside quotes ends no sentence. The length keeps each step short. */
const SENTENCE = new RegExp(String.raw`(?:${QUOTED.source}|[^.!?;。！？；]|[.!?;](?![\s*]|$)){1,1000}`, "g");
/** In characters. */
const LONGEST_RULE = 400;
const LONGEST_SPEECH = 1000;
const STEPS_PER_PAUSE = 50;

/** `forbidden` is the cue of a heading such as "Never", which speaks for every statement below it. */
export function* readStatements(
  blocks: readonly Block[],
  forbidden: string | undefined,
  cues: Cues,
): Work<Statement[]> {
  const statements: Statement[] = [];
  const leads: { statement: Statement; indent: number }[] = [];
  let steps = 0;
  for (const text of paragraphsAndItems(blocks)) {
    if (++steps % STEPS_PER_PAUSE === 0) yield;
    if (!text) continue;
    const isItem = ITEM.test(text);
    const indent = isItem ? text.search(/\S/) : -1;
    while ((leads.at(-1)?.indent ?? -2) >= indent) leads.pop();
    const lead = leads.at(-1)?.statement;
    const isSpeech = text.length < LONGEST_SPEECH && text.replace(QUOTED, "").length < text.length / 2;
    const unread = { found: {}, limit: undefined, bindsJobs: false, mayBeLimit: false };
    const statement: Statement = { text, lead, isItem, isSpeech, ...unread };
    const above = lead && IS_LABEL.test(lead.text.trim()) ? lead : undefined;
    const forbids = forbidden ?? above?.found.forbiddingHeadings ?? above?.found.firmlyForbids;
    statement.limit = above?.limit;
    for (const [sentence] of text.matchAll(SENTENCE)) {
      // Quoted words are an example of what to say, and no order.
      const unquoted = sentence.replace(QUOTED, " ");
      const found = findCues(unquoted, cues);
      if (unquoted !== sentence) found.conversation ??= findCues(sentence, cues).conversation;
      for (const list of Object.keys(found) as CueList[]) statement.found[list] ??= found[list];
      const isGrave = !!(found.limits ?? found.approvals ?? found.dangers);
      // A long paragraph explains something, and its "never" is as likely to describe as to forbid.
      const mayForbid = isGrave || text.length <= LONGEST_RULE;
      const limit = mayForbid ? limitIn(found, forbids) : undefined;
      const firmly = mayForbid && !!(found.firmlyForbids ?? forbids);
      statement.limit ??= limit;
      statement.mayBeLimit ||= firmly && !found.codeStyle && !found.conversation;
      // Advice on manner often has a mild "don't" beside an action, as in "don't send three replies in a row".
      const isRealLimit = !!limit && (isGrave || firmly || !found.character);
      // A list item keeps to one subject, so the cues of its earlier sentences count too. A paragraph may wander.
      const subject = isItem ? statement.found : found;
      const isManner = isSpeech || !!(subject.conversation ?? subject.character);
      statement.bindsJobs ||= isRealLimit || isDuty(unquoted, found, isManner, cues);
      if (++steps % STEPS_PER_PAUSE === 0) yield;
    }
    statements.push(statement);
    const isTableHead = text.startsWith("|") && !statements.at(-2)?.text.startsWith("|");
    if (isTableHead) leads.push({ statement, indent: -0.5 });
    else if (isItem || IS_LABEL.test(text.trim())) leads.push({ statement, indent });
  }
  return statements;
}

/** The cues by which one sentence is a limit, in quotes. */
function limitIn(found: Found, forbiddenAbove: string | undefined): string | undefined {
  if (found.limits) return `"${found.limits}"`;
  if (found.approvals && found.conditions) return `"${found.approvals}" with "${found.conditions}"`;
  if (found.precautions && found.dangers) return `"${found.precautions}" with "${found.dangers}"`;
  const forbids = found.firmlyForbids ?? found.forbids ?? forbiddenAbove;
  const what = found.dangers ?? (found.codeStyle || found.conversation ? undefined : found.actions);
  return forbids && what && `"${forbids}" with "${what}"`;
}

/** Gives "" at lines that complete nothing, so that its reader can pause within a long paragraph. */
function* paragraphsAndItems(blocks: readonly Block[]): Generator<string> {
  for (const { kind, text } of blocks) {
    if (kind !== "prose") continue;
    let open = "";
    for (const [line] of text.matchAll(/[^\n]*\n|[^\n]+/g)) {
      const isEmpty = !/[^\s|:*_=-]/.test(line);
      const ends = isEmpty || ITEM.test(line);
      yield ends ? open : "";
      open = (ends ? "" : open) + (isEmpty ? "" : line);
    }
    yield open;
  }
}

/** The chosen statements as text, each below the lines that introduce it. */
export function excerpt(statements: readonly Statement[], isChosen: (statement: Statement) => boolean): string {
  const kept = new Set<Statement>();
  for (const statement of statements.filter(isChosen))
    for (let it: Statement | undefined = statement; it && !kept.has(it); it = it.lead) kept.add(it);
  return statements
    .filter((statement) => kept.has(statement))
    .map(({ text, isItem }, index) => `${isItem || index === 0 ? "" : "\n"}${text.trimEnd()}`)
    .join("\n");
}
