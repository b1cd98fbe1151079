/** The three layers of a prompt, each from its memo or made afresh. */
import { CatalogError } from "../catalog/fault.ts";
import type { LayerName } from "../contract/codes.ts";
import { PromptgateError } from "../contract/error.ts";
import type { TokenCounts, TurnSection, Warning } from "../contract/replies.ts";
import { fitToBudget } from "../engine/budget.ts";
import {
  admitFiles,
  admitValues,
  checklistWarnings,
  type VisibleFiles,
  type VisibleValues,
} from "../engine/context.ts";
import { digest } from "../engine/digest.ts";
import type { Doc } from "../engine/files/gather.ts";
import type { BuildRecord } from "../engine/history.ts";
import { type Count, draftSections, type HashedLayer, joinDrafts, type Layer } from "../engine/layer.ts";
import { scaleTokens } from "../engine/models.ts";
import { prefixScope, sessionScope, turnScope } from "../engine/scope.ts";
import { type Scope, type Section, sectionReads } from "../engine/sections.ts";
import type { Work } from "../engine/work.ts";
import type { SavedChild } from "../sessions/store.ts";
import type { Assembler } from "./builder.ts";
import { type Inputs, idsByCause, memoKey } from "./inputs.ts";
import { type FilesEntry, keep, type PrefixEntry, type SessionEntry } from "./memos.ts";
import { marksOf, writeOutline } from "./outline.ts";
import { detached } from "./sizes.ts";
import { countTools } from "./tools.ts";

export interface Prompt {
  prefix: HashedLayer;
  session: HashedLayer;
  turn: Layer;
  /** This tenant has had the prefix before, and it did not have to be rendered again. */
  memoized: boolean;
  /** Set where the prefix and the session layer are a child's saved text. */
  saved: SavedChild | undefined;
  /** What those two layers were made from. */
  record: BuildRecord;
  /** What they hold, for a receipt. */
  outline: string;
  privateFiles: readonly Doc[];
  /** Stand for the inputs of the prefix, and of the prefix and the session layer together. */
  keys: { prefix: string; session: string };
  warnings: Warning[];
}

/** A child's saved text, with the record of the build that made it. */
export interface SavedText {
  saved: SavedChild;
  record: BuildRecord;
}

/** With `counted` false the layers get no token counts, and no tokenizer is loaded unless there is a budget. */
export function* assemble(
  inputs: Inputs,
  savedText: SavedText | undefined,
  assembler: Assembler,
  counted = true,
): Work<Prompt> {
  const { memos, createMeter } = assembler;
  if (counted && inputs.tools.definitions) yield* countTools(inputs.tools, assembler);
  if (savedText?.saved.parent) return yield* withSavedText(inputs, savedText, assembler, counted);

  const prefixKey = memoKey(inputs, "prefix");
  // With no parent to show whose child this is, it keeps only its prefix, which holds nothing that a caller sent.
  const savedPrefix = savedText?.saved.prefix;
  const known = savedPrefix ? { layer: savedPrefix, id: savedPrefix.hash + prefixKey } : memos.prefixes.get(prefixKey);
  const { layer: prefix, id } =
    known ?? keep(memos.prefixes, prefixKey, yield* makePrefix(inputs, prefixKey, assembler));

  // Tenants share the prefixes of catalog agents, and none is told what another has built.
  const memoized = savedPrefix !== undefined || assembler.usedPrefixes.has(prefix);
  if (!memoized) assembler.usedPrefixes.add(prefix);

  const filesKey = memoKey(inputs, "files", id);
  const files = memos.files.get(filesKey) ?? keep(memos.files, filesKey, yield* makeFiles(inputs, filesKey, prefix));

  const sessionKey = memoKey(inputs, "session", files.id);
  const session =
    memos.sessions.get(sessionKey) ??
    keep(memos.sessions, sessionKey, yield* makeSession(inputs, prefix, files, assembler));
  const pieces = session.afterFiles ? [files.layer, session.own] : [session.own];
  const text = session.afterFiles ? files.layer.text + session.own.text : session.own.text;

  // A turn with a date or notes is seldom seen twice, and would only churn the memo.
  const turnKey = inputs.context.now || inputs.context.notes ? "" : memoKey(inputs, "turn", sessionKey);
  let turn = turnKey && memos.turns.get(turnKey);
  if (!turn) {
    turn = yield* makeTurn(inputs, files.visible, session.visible, assembler);
    if (turnKey) memos.turns.set(turnKey, turn);
  }

  if (counted) {
    prefix.count ??= yield* createMeter()(prefix.text);
    session.own.count ??= yield* countSession(text, files, session, assembler);
    turn.count ??= yield* createMeter()(turn.text);
  }
  const { parts, warnings, count } = session.own;
  return {
    prefix,
    session: { text, parts, warnings, count, hash: session.record.sessionHash, pieces },
    turn,
    memoized,
    saved: undefined,
    record: session.record,
    outline: session.outline,
    privateFiles: files.visible.private,
    keys: { prefix: id, session: sessionKey },
    warnings: prefix.warnings.concat(turn.warnings, warnings, files.warnings, session.warnings),
  };
}

/** The files that sessions share are counted once, where a new paragraph follows them and so no token spans the two. */
function* countSession(
  text: string,
  files: FilesEntry,
  { own, afterFiles }: SessionEntry,
  { createMeter }: Assembler,
): Work<Count> {
  if (!afterFiles || !own.text.startsWith("\n\n#")) return yield* createMeter()(text);
  files.withBlankLine ??= yield* createMeter()(`${files.layer.text}\n\n`);
  const rest = yield* createMeter()(own.text.slice(2));
  return { tokens: files.withBlankLine.tokens + rest.tokens, exact: files.withBlankLine.exact && rest.exact };
}

/** Only the turn is fresh. */
function* withSavedText(
  inputs: Inputs,
  { saved, record: first }: SavedText,
  assembler: Assembler,
  counted: boolean,
): Work<Prompt> {
  const { prefix, session } = saved;
  const files = yield* admitFiles(inputs.context, inputs.agent, inputs, prefix);
  const values = admitValues(inputs.context, inputs.agent, inputs);
  const turn = yield* makeTurn(inputs, files.visible, values.visible, assembler);
  if (counted) for (const layer of [prefix, session, turn]) layer.count ??= yield* assembler.createMeter()(layer.text);
  const warnings = [prefix, turn, session, files, values].flatMap((it) => it.warnings);
  const record = first.toolsHash === inputs.tools.hash ? first : { ...first, toolsHash: inputs.tools.hash };
  for (const layer of [prefix, session]) layer.marks ??= marksOf(layer);
  const outline = writeOutline(record, `${prefix.marks}${session.marks}`, []);
  const keys = { prefix: prefix.hash + memoKey(inputs, "prefix"), session: prefix.hash + session.hash };
  return { prefix, session, turn, memoized: true, saved, record, outline, privateFiles: [], keys, warnings };
}

function* makePrefix(inputs: Inputs, key: string, assembler: Assembler): Work<PrefixEntry> {
  const layer = yield* render("prefix", inputs, prefixScope(inputs.agent, inputs), assembler);
  if (!layer.text)
    throw new PromptgateError("empty-prefix", `No section of this agent has anything to say in ${inputs.mode} mode.`);
  yield;
  return { id: digest(key), layer: { ...layer, hash: digest(layer.text) } };
}

const NO_VALUES: VisibleValues = { memory: null, environment: {}, vars: {} };
const VALUE_VARIABLES = Object.keys(NO_VALUES).map((name) => `context.${name}`);

/** Renders the session layer's sections up to the first that reads a value. */
function* makeFiles(inputs: Inputs, key: string, prefix: Layer): Work<FilesEntry> {
  const { agent, context } = inputs;
  const { visible, id: contentId, warnings } = yield* admitFiles(context, agent, inputs, prefix);
  const sections = agent.sections.session;
  const end = sections.findIndex((section) => VALUE_VARIABLES.some((name) => sectionReads(section, name)));
  const scope = sessionScope(agent, inputs, visible, NO_VALUES);
  const drafts = yield* orRenderFailed(draftSections(end === -1 ? sections : sections.slice(0, end), inputs, scope));
  return {
    id: digest(key),
    contentId,
    ...detached({ visible, warnings }),
    layer: joinDrafts(drafts),
    withBlankLine: undefined,
  };
}

function* makeSession(
  inputs: Inputs,
  prefix: HashedLayer,
  files: FilesEntry,
  assembler: Assembler,
): Work<SessionEntry> {
  const { agent, context } = inputs;
  const { visible, id, warnings } = admitValues(context, agent, inputs);
  const scope = sessionScope(agent, inputs, files.visible, visible);
  // A budget may cut the files, so then the layer shares no text with others.
  const afterFiles = inputs.budget.session === undefined;
  const rest = agent.sections.session.slice(files.layer.parts.length);
  const layer = afterFiles
    ? joinDrafts(yield* orRenderFailed(draftSections(rest, inputs, scope)), files.layer)
    : yield* render("session", inputs, scope, assembler);
  yield;
  // The text that sessions share is hashed once for them all.
  prefix.marks ??= marksOf(prefix);
  files.layer.marks ??= marksOf(files.layer);
  const marks = afterFiles ? files.layer.marks + marksOf(layer, files.layer) : marksOf(layer);
  const record = {
    ...idsByCause(inputs),
    // Not the memo keys, which hold the caller's own words and depend on their order.
    context: files.contentId + id,
    prefixHash: prefix.hash,
    sessionHash: digest(marks + (layer.parts.at(-1)?.end ?? 0)),
    toolsHash: inputs.tools.hash,
  };
  const outline = writeOutline(record, prefix.marks + marks, files.visible.private);
  return { afterFiles, own: layer, visible: detached(visible), warnings, record, outline };
}

function* makeTurn(inputs: Inputs, files: VisibleFiles, values: VisibleValues, assembler: Assembler): Work<Layer> {
  const { agent, context, model } = inputs;
  const scope = turnScope(agent, inputs, files, values, { now: context.now, notes: context.notes, model: model.raw });
  const layer = yield* render("turn", inputs, scope, assembler);
  layer.warnings.push(...checklistWarnings(inputs, files));
  return layer;
}

function* render(layer: LayerName, inputs: Inputs, scope: Scope, { createMeter }: Assembler): Work<Layer> {
  const { agent, templates, model } = inputs;
  const budget = inputs.budget[layer];
  if (budget === undefined)
    return joinDrafts(yield* orRenderFailed(draftSections(agent.sections[layer], inputs, scope)));
  const { cutMark } = templates;
  return yield* orRenderFailed(
    fitToBudget({ layer, budget, agent, run: inputs, scope, facts: model.facts, cutMark, count: createMeter() }),
  );
}

export function* orRenderFailed<T>(work: Work<T>): Work<T> {
  try {
    return yield* work;
  } catch (error) {
    throw renderFailed(error);
  }
}

/** A template that passed its checks may still fail on what one request sends. */
export function renderFailed(error: unknown): unknown {
  if (!(error instanceof CatalogError)) return error;
  return new PromptgateError("render-failed", error.message.slice(0, 500).toWellFormed());
}

/** Of a prompt that was counted, in the model's own tokens. */
export function tokensOf(prompt: Prompt, { model: { facts }, tools: { tokens } }: Inputs): TokenCounts {
  const layers = [prompt.prefix, prompt.session, prompt.turn];
  const [prefix = 0, session = 0, turn = 0] = layers.map(({ count }) => scaleTokens(count?.tokens ?? 0, facts));
  const exact = facts.exactTokens && layers.every(({ count }) => count?.exact);
  const tools = tokens ? scaleTokens(tokens.common + tokens.rest, facts) : null;
  return { prefix, session, turn, total: prefix + session + turn, tools, exact };
}

/** Where each of the turn's sections lies, so that a tool loop need not repeat those that stay the same. */
export function turnSectionsOf({ turn: { text, parts } }: Prompt, { agent }: Inputs): TurnSection[] {
  if (!text) return [];
  return parts.flatMap(({ id, start, end }, at) => {
    if (end === start) return [];
    const reads = (name: string): boolean => sectionReads(agent.sections.turn[at] as Section, name);
    const isOneLine = text.lastIndexOf("\n", end - 1) < start;
    const kind = !reads("context.now") ? "text" : isOneLine && !reads("context.notes") ? "clock" : "dated";
    return { id, start, end, kind };
  });
}
