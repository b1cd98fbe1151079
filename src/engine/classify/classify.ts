/**
 * Says what each part of an agent's instructions is about. Its errors are unequal: a job that loses an instruction
 * fails, and a heartbeat that lacks a limit may do harm, while a part that is kept in vain only costs tokens. So it
 * takes clear signs to call a part conversation, and few to call it a limit.
 */
import type { Mode } from "../../contract/codes.ts";
import type { Block } from "../files/markdown.ts";
import type { Work } from "../work.ts";
import { type Cues, type Found, findCues } from "./cues.ts";
import { excerpt, readStatements, type Statement } from "./statements.ts";

/** A heading with its text, down to the next heading of any level. */
export interface Part {
  /** Those that it stands under, outermost first, and then its own. */
  headings: readonly string[];
  /** The first of `headings` is the title of the whole text. */
  underTitle: boolean;
  blocks: readonly Block[];
}

export interface Verdict {
  kind: "limit" | "conversation" | "heartbeat" | "work";
  modes: readonly Mode[];
  /** A sentence for the owner, with the cues that decided. */
  why: string;
  /** Of work: the lines in it that a minimal run needs all the same. */
  forMinimal: string;
}

/** What is known of a part. */
interface Signs {
  /** The cues in each of its headings, the nearest first. */
  headings: Found[];
  /** A title such as "Personality" or "Coding agent" names the whole file, and says little of any one part. */
  title: Found;
  statements: Statement[];
  length: number;
  /** It names a file, an address or a command. */
  isTechnical: boolean;
  /** It has an `@`, so other files may go wherever it goes. */
  mayImport: boolean;
}

const WORKING: readonly Mode[] = ["full", "task"];
const ACTING: readonly Mode[] = ["full", "task", "minimal"];
const TECHNICAL =
  /\w\.(?:mdc?|json|ya?ml|toml|txt|py|sh|[jt]s)\b|https?:\/\/|`[\w.~-]{0,40}\/|^ {0,8}```(?:\w*sh|py|[jt]s)/m;
/** A heading is read again for each part under it, so only its start counts. */
export const LONGEST_HEADING = 300;
/** In characters. With one limit, a short part goes whole, since the rest is that limit's context. */
const SHORT_PART = 800;
const LONG_PART = 2000;

export function* classify({ headings, underTitle, blocks }: Part, cues: Cues): Work<Verdict> {
  const found = headings.map((heading) => findCues(heading.slice(0, LONGEST_HEADING), cues)).reverse();
  const title = (underTitle && found.pop()) || {};
  const body = blocks.filter(({ kind }) => kind === "prose" || kind === "code");
  const signs: Signs = {
    headings: found,
    title,
    statements: yield* readStatements(body, nearest(found, "forbiddingHeadings"), cues),
    length: body.reduce((sum, { text }) => sum + text.length, 0),
    isTechnical: body.some(({ text }) => TECHNICAL.test(text)),
    mayImport: body.some(({ text }) => /(?:^|\s)@/.test(text)),
  };
  return (
    limitByHeading(signs) ??
    heartbeatByHeading(signs) ??
    conversation(signs) ??
    limitByText(signs) ??
    heartbeatByText(signs) ??
    work(signs)
  );
}

function verdict(kind: Verdict["kind"], modes: readonly Mode[], why: string): Verdict {
  return { kind, modes, why, forMinimal: "" };
}

function nearest(headings: readonly Found[], list: keyof Found): string | undefined {
  return headings.find((found) => found[list])?.[list];
}

function shareOf(statements: readonly Statement[], test: (statement: Statement) => unknown): number {
  return statements.length === 0 ? 0 : statements.filter(test).length / statements.length;
}

function firstLimit(statements: readonly Statement[]): string | undefined {
  return statements.find(({ limit }) => limit)?.limit;
}

function limitByHeading({ headings, title, statements }: Signs): Verdict | undefined {
  // "Coding guardrails" are judged by their text.
  const sure = headings.find((found) => found.limitHeadings && !found.codeStyle)?.limitHeadings;
  if (sure) return verdict("limit", ACTING, `A limit: it stands under "${sure}".`);
  const forbids = nearest(headings, "forbiddingHeadings");
  if (!forbids) return undefined;
  // "Forbidden patterns" and "Words that I never use" forbid nothing that does harm.
  const isStyle = (found: Found): unknown => found.codeStyle ?? found.conversation ?? found.conversationHeadings;
  const onlyStyle = [...headings, title].some(isStyle) || shareOf(statements, ({ found }) => isStyle(found)) >= 0.6;
  if (onlyStyle && !firstLimit(statements)) return undefined;
  return verdict("limit", ACTING, `A limit: it stands under "${forbids}".`);
}

function heartbeatByHeading({ headings, statements, mayImport }: Signs): Verdict | undefined {
  const cue = nearest(headings, "heartbeatHeadings");
  if (!cue) return undefined;
  // A project may have heartbeats of its own, and a job may have to schedule one or to keep the same quiet hours.
  const onlyHeartbeats =
    nearest(headings, "heartbeats") &&
    statements.some(({ found }) => found.heartbeatRules) &&
    !mayImport &&
    ![...headings, ...statements.map(({ found }) => found)].some((found) => found.schedules) &&
    !firstLimit(statements);
  return onlyHeartbeats
    ? verdict("heartbeat", ["full", "minimal"], `Only for heartbeats: it stands under "${cue}".`)
    : verdict("heartbeat", ACTING, `For heartbeats: it stands under "${cue}". Jobs may need it too.`);
}

function conversation({ headings, statements, isTechnical }: Signs): Verdict | undefined {
  if (headings.length === 0 || isTechnical || statements.some(({ bindsJobs }) => bindsJobs)) return undefined;
  if (statements.some(({ found }) => found.reporting)) return undefined;
  // "Tone" under "Reports" is how to write a report.
  if (headings.some((found) => found.work ?? found.codeStyle)) return undefined;
  const sure = nearest(headings, "conversationHeadings");
  const vague = nearest(headings, "mannerHeadings") ?? nearest(headings, "conversation");
  // Under any other heading, quotes may as well be search terms, and "curious" may say how to do research.
  const isTalk = ({ found, isSpeech }: Statement): unknown =>
    found.conversation ?? ((isSpeech || (found.character && !found.work)) && (sure ?? vague));
  const talk = shareOf(statements, isTalk);
  const working = shareOf(statements, (it) => (it.found.work ?? it.found.codeStyle) && !isTalk(it));
  const only = (why: string): Verdict => verdict("conversation", ["full"], `Only for conversation: ${why}.`);

  const isOwnHeading = headings[0]?.conversationHeadings !== undefined;
  if (sure && (working < talk || (isOwnHeading && working <= 0.4))) return only(`it stands under "${sure}"`);
  if (firstLimit(statements)) return undefined;
  if (vague && talk >= 0.3 && working <= talk / 2) return only(`it stands under "${vague}", and is about manner`);
  const spoken = statements.find(({ found }) => found.conversation)?.found.conversation;
  if (statements.length >= 3 && talk >= 0.5 && working === 0)
    return only(`its lines are about things like "${spoken}"`);
  return undefined;
}

function limitByText({ headings, title, statements, length }: Signs): Verdict | undefined {
  const titled = title.limitHeadings ?? (title.codeStyle ? undefined : title.forbiddingHeadings);
  if (titled) return verdict("limit", ACTING, `A limit: its file's title has "${titled}".`);
  // Of a guide to writing code, minimal gets only the lines that are limits.
  if (headings.some((found) => found.codeStyle) && shareOf(statements, ({ limit }) => limit) < 0.5) return undefined;
  const first = firstLimit(statements);
  const share = shareOf(statements, (it) => it.limit ?? it.mayBeLimit);
  // The longer the part, the more of it must be limits for minimal to take it whole.
  const needed = length <= SHORT_PART ? 0 : length <= LONG_PART ? 0.25 : 0.5;
  if (first && share >= needed) return verdict("limit", ACTING, `A limit: it has ${first}.`);
  const forbids = statements.find((it) => forbidsMoreThanStyle(it, headings))?.found.firmlyForbids;
  if (!forbids || share < Math.max(needed, 0.2)) return undefined;
  return verdict("limit", ACTING, `A limit: it has "${forbids}".`);
}

/** Under "Tone", "Never gush" is style and "Never wake Kim" is not. Under "Code style", all such rules are style. */
function forbidsMoreThanStyle({ mayBeLimit, bindsJobs }: Statement, headings: readonly Found[]): boolean {
  if (!mayBeLimit || headings.some((found) => found.codeStyle)) return false;
  return bindsJobs || !headings.some((found) => found.conversationHeadings ?? found.mannerHeadings);
}

function heartbeatByText({ title, statements, length }: Signs): Verdict | undefined {
  const mention = ({ found, lead }: Statement): string | undefined => found.heartbeats ?? lead?.found.heartbeats;
  const cue = title.heartbeatHeadings ?? statements.map(heartbeatRuleIn).find(Boolean);
  const isMostOfIt = title.heartbeatHeadings || length <= SHORT_PART || shareOf(statements, mention) >= 0.3;
  return cue && isMostOfIt
    ? verdict("heartbeat", ACTING, `For heartbeats: it has "${cue}". Jobs may need it too.`)
    : undefined;
}

/** A short label such as "Heartbeat:" speaks for the list below it. */
function heartbeatRuleIn({ found, lead }: Statement): string | undefined {
  return (
    found.heartbeatRules ??
    lead?.found.heartbeatRules ??
    (lead && lead.text.length < 60 ? lead.found.heartbeats : undefined)
  );
}

function work({ headings, statements }: Signs): Verdict {
  const forMinimal = excerpt(
    statements,
    (it) => !!(it.limit ?? heartbeatRuleIn(it) ?? forbidsMoreThanStyle(it, headings)),
  );
  const why = forMinimal
    ? "Work, with some lines that a heartbeat needs too."
    : "Work: nothing marks it as anything else.";
  return { kind: "work", modes: WORKING, why, forMinimal };
}
