/**
 * Whether a conversation can go on from the receipt in `after`. A provider bills the whole history again when the system
 * text changes, so where it can, a change goes after the history as an update.
 */
import { crc32 } from "node:zlib";
import { roleInHistory } from "../cache/facts.ts";
import type { ChangeCause, ProviderFormat } from "../contract/codes.ts";
import type { Warning } from "../contract/replies.ts";
import type { Agent } from "../engine/agent.ts";
import { type BuildRecord, causesOfChange } from "../engine/history.ts";
import { prefixScope } from "../engine/scope.ts";
import { type Section, sectionReads } from "../engine/sections.ts";
import { trimLines } from "../engine/text.ts";
import type { FoundCall } from "./find.ts";
import { fixedIds, type Inputs } from "./inputs.ts";
import { type Prompt, renderFailed } from "./layers.ts";
import { idMark, markOf, type Outline, readOutline } from "./outline.ts";
import { type Receipt, sessionMark } from "./receipt.ts";

/** These sections hold no instructions. Any other that prints the context may also hold some that an edit has changed. */
const ONLY_CONTEXT = new Set(["memory", "environment"].map(idMark));

export interface Conversation {
  /** For this reply's receipt. */
  session: string;
  frame: number;
  /** The receipt in `after`, if it can be read and is this session's. */
  after: Receipt | undefined;
  continued: boolean;
  update: string;
  changed: ChangeCause[];
  updated: ChangeCause[];
  warning: Warning | undefined;
}

/** `last` is the session's last build, which says what changed for a caller who sends no receipt. */
export function goOn(
  { request, after: sent }: FoundCall,
  inputs: Inputs,
  prompt: Prompt,
  last: BuildRecord | undefined,
): Conversation {
  const session = sessionMark(request.sessionKey);
  const { agent, model, tools, budget } = inputs;
  const frame = crc32(
    `${fixedIds(inputs)} ${tools.hash} ${budget.turn} ${request.format} ${request.parent ?? ""} ${model.raw} ${agent.id}`,
  );
  const after = typeof sent === "object" ? sent : undefined;
  const whole: Conversation = {
    session,
    frame,
    after,
    continued: false,
    update: "",
    changed: [],
    updated: [],
    warning: undefined,
  };

  if (!after) {
    whole.changed = causesOfChange(last, prompt.record);
    if (!sent) return whole;
    const message = `after: the receipt ${sent}, so this reply is whole.`;
    return { ...whole, warning: { code: "receipt-unusable", message } };
  }
  const sameFrame = after.call.frame === frame;
  if (sameFrame && after.outline === prompt.outline) return { ...whole, continued: true };

  const [before, now] = [readOutline(after.outline), readOutline(prompt.outline)];
  const causes = causesOfChange(before.record, now.record);
  const update = sameFrame
    ? updateSince(before, now, causes, inputs, prompt, request.format as ProviderFormat)
    : undefined;
  // Each model has a cache of its own, even where the text is the same.
  const onlyModel = causes.length === 0 && after.call.model !== (model.raw ?? "");
  if (update === undefined) return { ...whole, changed: onlyModel ? ["variant"] : causes };
  return { ...whole, continued: true, update, updated: update ? causes : [] };
}

/** Each agent's sections of the system text, with the `idMark` that a receipt has for each. */
const markedSections = new WeakMap<Agent, { section: Section; mark: string }[]>();

function markSections({ sections }: Agent): { section: Section; mark: string }[] {
  return [...sections.prefix, ...sections.session].map((section) => ({ section, mark: idMark(section.id) }));
}

/** The sections that differ, under an opening. Undefined where only new system text would be right. */
function updateSince(
  before: Outline,
  now: Outline,
  causes: readonly ChangeCause[],
  inputs: Inputs,
  prompt: Prompt,
  format: ProviderFormat,
): string | undefined {
  const sections = markedSections.getOrInsertComputed(inputs.agent, markSections);
  const reading = (...variables: string[]): Set<string> =>
    new Set(
      sections.filter(({ section }) => variables.some((name) => sectionReads(section, name))).map(({ mark }) => mark),
    );
  const gone = new Set(before.sections.keys()).difference(now.sections);
  const changed = new Set(now.sections.keys().filter((id) => now.sections.get(id) !== before.sections.get(id)));
  if (gone.size + changed.size === 0) return "";

  // Nothing takes back what the model has read. Earlier recall may stay, as earlier messages do.
  const mayStay = inputs.context.memory?.trim() ? new Set() : reading("context.memory");
  if (prompt.saved || !gone.isSubsetOf(mayStay)) return undefined;
  if (!changed.isDisjointFrom(reading("private")) && !onlyGrew(before, prompt)) return undefined;
  if (changed.size === 0) return "";
  // A model must not learn that a user's message can change its instructions.
  const isEdited = causes.includes("templates") || causes.includes("agent");
  const isContext =
    causes.includes("context") &&
    changed.isSubsetOf(reading("context.memory", "context.environment")) &&
    (!isEdited || changed.isSubsetOf(ONLY_CONTEXT));
  if (!isContext && !roleInHistory(format, inputs.model)) return undefined;

  const ids = new Set(sections.filter(({ mark }) => changed.has(mark)).map(({ section }) => section.id));
  const texts = [prompt.prefix, prompt.session].flatMap(({ text, parts }) =>
    parts.filter(({ id }) => ids.has(id)).map(({ start, end }) => text.slice(start, end)),
  );
  return [openingOf(isContext ? "context" : "instructions", inputs), ...texts].filter(Boolean).join("\n\n");
}

/** What is deleted from a private file was meant to be forgotten. */
function onlyGrew({ privateFiles }: Outline, prompt: Prompt): boolean {
  // The agent and the request may each have a file of one name.
  const byPath = Map.groupBy(prompt.privateFiles, ({ path }) => idMark(path));
  return privateFiles.every(({ id, mark, length }) => {
    const file = byPath.get(id)?.shift();
    return file !== undefined && markOf(file.path, file.content.slice(0, length)) === mark;
  });
}

function openingOf(kind: "instructions" | "context", inputs: Inputs): string {
  try {
    return trimLines(inputs.templates.updates[kind].render(prefixScope(inputs.agent, inputs)));
  } catch (error) {
    throw renderFailed(error);
  }
}
