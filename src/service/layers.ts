/** The three layers of a run, from their memos or afresh. Whatever shapes a layer's bytes is in its key. */
import { CatalogError } from "../catalog/fault.ts";
import type { LayerName } from "../contract/codes.ts";
import { PromptgateError } from "../contract/error.ts";
import { fitToBudget } from "../engine/budget.ts";
import { type Admitted, admitContext, type SessionMatter } from "../engine/context.ts";
import { digest } from "../engine/digest.ts";
import { joinKey } from "../engine/keys.ts";
import { type Count, draftSections, type HashedLayer, joinDrafts, type Layer } from "../engine/layer.ts";
import { prefixScope, sessionScope, turnScope } from "../engine/scope.ts";
import { anyReads, type Scope } from "../engine/sections.ts";
import { capWarnings } from "../engine/warnings.ts";
import type { Work } from "../engine/work.ts";
import type { SavedChild } from "../sessions/store.ts";
import { createMeter } from "../tokens/meter.ts";
import type { Memos, PrefixEntry } from "./memos.ts";
import type { Run } from "./run.ts";
import type { SessionEntry } from "./session-memo.ts";

export interface Layers {
  prefix: HashedLayer;
  session: HashedLayer;
  turn: Layer;
  memoized: boolean;
  /** This call's context, as it was admitted. */
  matter: Pick<Admitted, "contextId" | "warnings">;
}

let serials = 0;

export function* layersOf(run: Run, memos: Memos, saved: SavedChild | undefined): Work<Layers> {
  const { agent, request } = run.subject;
  if (saved) {
    const matter = yield* admitContext(request.context ?? {}, agent, run, saved.prefix);
    const turn = yield* freshTurn(run, matter);
    return { prefix: saved.prefix, session: saved.session, turn, memoized: true, matter };
  }

  const known = memos.prefixes.get(prefixKey(run));
  const prefix = known ?? (yield* freshPrefix(run, memos));

  const sessionKey = `${prefix.serial} ${budgetKey(run, "session")} ${run.context}`;
  const session =
    memos.sessions.get(sessionKey) ?? memos.sessions.keep(sessionKey, yield* freshSession(run, prefix.layer));

  // A turn with a date or notes is seldom seen twice, and would only churn the memo.
  const isPlain = !request.context?.now && !request.context?.notes;
  const turnKey = isPlain && `${session.serial} ${budgetKey(run, "turn")} ${run.runKind} ${run.model.raw ?? ""}`;
  let turn = turnKey && memos.turns.get(turnKey);
  if (!turn) {
    turn = yield* freshTurn(run, session.matter);
    if (turnKey) memos.turns.set(turnKey, turn);
  }
  return { prefix: prefix.layer, session: session.layer, turn, memoized: known !== undefined, matter: session.matter };
}

function prefixKey(run: Run): string {
  const { catalog, agent } = run.subject;
  const { tools, mode, model, restrictions } = run;
  return joinKey(
    catalog.templates.hash,
    agent.hash,
    tools.id,
    mode,
    model.variant,
    budgetKey(run, "prefix"),
    restrictions,
  );
}

/** A budget is in the model's own tokens, so with one the model's factor shapes the bytes too. */
export function budgetKey({ budget, model }: Run, layer: LayerName): string {
  return budget[layer] === undefined ? "" : `${budget[layer]}/${model.facts.tokenFactor}`;
}

function* freshPrefix(run: Run, memos: Memos): Work<PrefixEntry> {
  const { agent } = run.subject;
  const layer = yield* assemble("prefix", run, prefixScope(agent, run));
  if (!layer.text)
    throw new PromptgateError("empty-prefix", `No section of this agent has anything to say in ${run.mode} mode.`);
  const entry = { serial: ++serials, layer: yield* hashed(layer), fullTokens: undefined };
  memos.prefixes.set(prefixKey(run), entry);
  return entry;
}

function* freshSession(run: Run, prefix: Layer): Work<SessionEntry> {
  const { agent, request } = run.subject;
  const matter = yield* admitContext(request.context ?? {}, agent, run, prefix);
  const layer = yield* assemble("session", run, sessionScope(agent, run, matter));

  // The memo keeps a second copy of the bulky parts only where a turn section reads them.
  const kept = <T>(variable: string, value: T, nothing: T): T =>
    anyReads(agent.sections.turn, variable) ? value : nothing;
  const { files, skills, memory, environment, vars } = matter.context;
  const context = {
    files: kept("context.files", files, []),
    skills: kept("context.skills", skills, []),
    memory: kept("context.memory", memory, null),
    environment,
    vars,
  };
  return {
    serial: ++serials,
    layer: yield* hashed(layer),
    matter: {
      heartbeat: matter.heartbeat,
      contextId: matter.contextId,
      context,
      private: kept("private", matter.private, []),
      warnings: capWarnings(matter.warnings),
    },
  };
}

function freshTurn(run: Run, matter: SessionMatter): Work<Layer> {
  const { agent, request } = run.subject;
  return assemble(
    "turn",
    run,
    turnScope(agent, run, matter, { now: request.context?.now, notes: request.context?.notes, model: run.model.raw }),
  );
}

function* assemble(layer: LayerName, run: Run, scope: Scope): Work<Layer> {
  const { agent, catalog } = run.subject;
  const budget = run.budget[layer];
  try {
    if (budget === undefined) return joinDrafts(yield* draftSections(agent.sections[layer], run, scope));
    const { cutMark } = catalog.templates;
    return yield* fitToBudget({
      layer,
      budget,
      agent,
      situation: run,
      scope,
      facts: run.model.facts,
      cutMark,
      count: createMeter(),
    });
  } catch (error) {
    throw error instanceof CatalogError
      ? new PromptgateError("render-failed", error.message.slice(0, 500).toWellFormed())
      : error;
  }
}

function* hashed(layer: Layer): Work<HashedLayer> {
  yield;
  return { ...layer, hash: digest(layer.text) };
}

export function* countOf(layer: Layer): Work<Count> {
  layer.count ??= yield* createMeter()(layer.text);
  return layer.count;
}

/** What the prefix takes in full mode, to measure savings against. Where full cannot be built, nothing is saved. */
export function* fullTokensOf(run: Run, memos: Memos, prefix: Layer): Work<number> {
  const entry = memos.prefixes.get(prefixKey(run));
  if (entry?.fullTokens !== undefined) return entry.fullTokens;
  const full: Run = { ...run, mode: "full" };
  let layer = prefix;
  try {
    layer = (memos.prefixes.get(prefixKey(full)) ?? (yield* freshPrefix(full, memos))).layer;
  } catch (error) {
    if (!(error instanceof PromptgateError)) throw error;
  }
  const { tokens } = yield* countOf(layer);
  if (entry) entry.fullTokens = tokens;
  return tokens;
}
