/** From a request and what its session held, to a reply and what the session should hold next. Build and preview share it. */
import type { BuildFacts, ResolveReply, TokenCounts, Warning } from "../contract/replies.ts";
import { type BuildRecord, causesOfChange, sameRecord, withChange } from "../engine/history.ts";
import { plainLayer } from "../engine/layer.ts";
import { scaleTokens } from "../engine/models.ts";
import type { Decision } from "../engine/pins.ts";
import { capWarnings } from "../engine/warnings.ts";
import type { Work } from "../engine/work.ts";
import type { Delivery } from "../providers/payload.ts";
import { retentionWarning } from "../providers/retention.ts";
import { type SavedChild, type SessionRecord, withPin } from "../sessions/store.ts";
import { budgetKey, countOf, type Layers, layersOf } from "./layers.ts";
import type { Memos } from "./memos.ts";
import { planRun, type Run } from "./run.ts";
import { decideFor, type Subject } from "./subject.ts";

export interface Composer {
  memos: Memos;
  disabledTools: readonly string[];
}

/** A reply before its texts are put in a format. */
export interface Built {
  facts: BuildFacts;
  layers: Layers;
  delivery: Delivery;
  run: Run;
  /** Undefined if the session stays as it is. */
  next: SessionRecord | undefined;
}

export function resolve(
  subject: Subject,
  record: SessionRecord | undefined,
): { facts: ResolveReply; next: SessionRecord | undefined } {
  const { mode, source, runKind, pin, warnings } = decideFor(subject, record);
  const facts = { mode, source, pinnedMode: (subject.key && pin?.mode) ?? null, runKind, warnings };
  return { facts, next: pin && pin !== record?.pin ? withPin(record, pin) : undefined };
}

/** The text alone, which needs no tokenizer unless there is a budget. */
export function* render(
  subject: Subject,
  record: SessionRecord | undefined,
  { memos, disabledTools }: Composer,
): Work<{ decision: Decision; run: Run; layers: Layers; saved: SavedChild | undefined }> {
  const decision = decideFor(subject, record);
  const run = planRun(subject, decision, memos, disabledTools);
  const saved = run.role && record?.saved?.signature === signatureOf(run) ? record.saved : undefined;
  return { decision, run, layers: yield* layersOf(run, memos, saved), saved };
}

export function* compose(subject: Subject, record: SessionRecord | undefined, composer: Composer): Work<Built> {
  const { request, catalog, key } = subject;
  const { decision, run, layers, saved } = yield* render(subject, record, composer);
  const { mode, source, runKind, pin } = decision;
  const cacheKey = layers.prefix.hash;
  const delivery: Delivery = {
    format: request.format ?? "parts",
    retention: request.retention ?? "short",
    model: run.model,
    cacheKey,
    known: request.known === cacheKey,
  };
  const tokens = yield* tokensOf(run, layers);
  // A saved text was made from what was recorded with it, whatever has been edited or sent since.
  const last = (saved && record?.last) || recordOf(run, layers);
  const changed = causesOfChange(record?.last, last);

  let next: SessionRecord | undefined;
  const upToDate = pin === record?.pin && record?.tools && sameRecord(record.last, last) && (saved || !run.role);
  if (key && pin && !decision.side && !upToDate) {
    const change = {
      at: subject.now,
      mode,
      source,
      model: run.model.raw ?? null,
      cacheKey,
      tokens: tokens.total,
      changed,
    };
    const changes = record?.changes ?? [];
    next = {
      pin,
      last,
      changes: changed.length > 0 ? withChange(changes, change) : changes,
      tools: run.tools.names,
      saved:
        run.role &&
        (saved ?? { signature: signatureOf(run), prefix: layers.prefix, session: plainLayer(layers.session) }),
    };
  }

  const facts: BuildFacts = {
    mode,
    source,
    pinnedMode: (key && pin?.mode) ?? null,
    runKind,
    audience: run.audience,
    variant: run.model.variant,
    tools: run.tools.names,
    removedTools: run.tools.removed,
    tokens,
    cache: { key: cacheKey, memoized: layers.memoized, changed },
    revision: catalog.revision,
    warnings: warningsOf(subject, decision, layers, delivery),
  };
  return { facts, layers, delivery, run, next };
}

/** A catalog agent's own warnings are in `/catalog`. An inline agent's have nowhere else to go. */
export function warningsOf(
  { request, agent }: Subject,
  decision: Decision,
  layers: Layers,
  delivery?: Delivery,
): Warning[] {
  const own = typeof request.agent === "string" ? [] : agent.warnings;
  const marker = (delivery && retentionWarning(delivery)) ?? [];
  return capWarnings(
    decision.warnings.concat(
      marker,
      layers.prefix.warnings,
      layers.turn.warnings,
      layers.session.warnings,
      layers.matter.warnings,
      own,
    ),
  );
}

function* tokensOf({ model: { facts } }: Run, layers: Layers): Work<TokenCounts> {
  const first = layers.prefix.count ?? (yield* countOf(layers.prefix));
  const second = layers.session.count ?? (yield* countOf(layers.session));
  const third = layers.turn.count ?? (yield* countOf(layers.turn));
  const prefix = scaleTokens(first.tokens, facts);
  const session = scaleTokens(second.tokens, facts);
  const turn = scaleTokens(third.tokens, facts);
  const exact = facts.exactTokens && first.exact && second.exact && third.exact;
  return { prefix, session, turn, total: prefix + session + turn, exact };
}

function recordOf(run: Run, { prefix, session, matter }: Layers): BuildRecord {
  return {
    templates: run.subject.catalog.templates.hash,
    agent: run.subject.agent.hash,
    mode: run.mode,
    variant: run.model.variant,
    tools: run.tools.id,
    restrictions: run.restrictions,
    budget: `${budgetKey(run, "prefix")} ${budgetKey(run, "session")}`,
    context: matter.contextId,
    prefixHash: prefix.hash,
    sessionHash: session.hash,
    plan: run.plan,
    unattended: run.unattended,
  };
}

/** A child keeps its saved text for as long as these stay the same. */
function signatureOf(run: Run): string {
  const { mode, model, tools, restrictions, audience, subject } = run;
  return [
    mode,
    model.variant,
    tools.id,
    audience,
    budgetKey(run, "prefix"),
    budgetKey(run, "session"),
    restrictions,
    subject.agent.id,
  ].join("\n");
}
