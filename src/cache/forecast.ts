/** What the provider's cache is likely to hold when a call arrives, and what the call then costs. */

import type { Lifetimes, RunKind } from "../contract/codes.ts";
import type { EstimatedDollars } from "../contract/stats.ts";
import { type EvidenceStore, gapSince, type Use } from "./evidence.ts";
import type { CacheFacts, CachingModel } from "./facts.ts";
import { lastUsed } from "./last-used.ts";
import { type CostsByPart, costsOf } from "./lifetimes.ts";
import { cacheTerms, costOf, isWarm } from "./terms.ts";

/** Calls whose histories are alike. */
export interface Traffic {
  agent: string;
  runKind: RunKind;
  model: CachingModel;
}

/** A request as the provider's cache sees it. Its **head** is its tools and its prefix. */
export interface CacheCall extends Traffic {
  at: number;
  /** `commonTools` is 0 where no marker can stand among the tools. `onePrompt` is the head with all tools in full mode. */
  tokens: { commonTools: number; head: number; session: number; history: number | undefined; onePrompt: number };
  hashes: { commonTools: string; head: string; session: string; onePrompt: string };
  /** The conversation's last call, where this one extends it: when it was, and its session text and history. */
  earlier: { at: number; tokens: number } | undefined;
}

export interface Forecast {
  /** Milliseconds since each was last sent, or infinity. */
  gaps: Record<keyof CacheCall["hashes"], number>;
  costs: CostsByPart;
  /** Takes the call into the evidence. */
  note(): void;
}

export type Forecaster = (call: CacheCall) => Forecast;

/** Reported usage beats an estimate of the history for as long as reports keep coming. */
const REPORTS_HOLD_MS = 48 * 3600 * 1000;

export function historyId(source: "reported" | "estimated", { agent, runKind, model }: Traffic): string {
  return `${source} ${runKind} ${model.id} ${agent}`;
}

export function useOf(facts: CacheFacts, at: number, tokens: number, repeated?: Use["repeated"]): Use {
  const { shortLifetime = 0, longLifetime = shortLifetime } = facts;
  return { at, tokens, repeated, shortLifetime: shortLifetime * 1000, longLifetime: longLifetime * 1000 };
}

export function createForecaster(store: EvidenceStore, mostSessions: number): Forecaster {
  // Each session has its own text, so these are kept apart from the evidence, which they would crowd out.
  const sessionTexts = lastUsed<number>(mostSessions);

  return (call) => {
    const { at, model, tokens, hashes, earlier } = call;
    const { facts } = model;
    const minimum = facts.cacheMinimum ?? 0;
    const ownTools = tokens.commonTools >= Math.max(1, minimum) ? tokens.commonTools : 0;
    const toolsId = ownTools ? `tools ${hashes.commonTools} ${model.id}` : "";
    const headId = `head ${hashes.head} ${model.id}`;
    const oneId = `one ${hashes.onePrompt} ${model.id}`;
    const sessionId = tokens.session > 0 && !earlier ? `${hashes.session}${headId}` : "";
    const [tools, head] = [toolsId ? store.get(toolsId) : undefined, store.get(headId)];
    const reported = store.get(historyId("reported", call));
    const estimatedId = historyId("estimated", call);
    const history = gapSince(reported, at) < REPORTS_HOLD_MS ? reported : store.get(estimatedId);
    const gaps = {
      commonTools: gapSince(tools, at),
      head: gapSince(head, at),
      session: at - ((sessionId ? sessionTexts.get(sessionId) : undefined) ?? Number.NEGATIVE_INFINITY),
      onePrompt: gapSince(store.get(oneId), at),
    };

    function note(): void {
      if (toolsId) store.add(toolsId, useOf(facts, at, ownTools));
      store.add(headId, useOf(facts, at, tokens.head - ownTools));
      store.add(oneId, useOf(facts, at, tokens.onePrompt));
      if (sessionId) sessionTexts.set(sessionId, at);
      if (tokens.history === undefined) return;
      const repeated = earlier
        ? { tokens: earlier.tokens, gap: at - earlier.at }
        : { tokens: tokens.session, gap: gaps.session };
      const use = historyUse(facts, at, tokens.head, tokens.session + tokens.history, repeated);
      if (use) store.add(estimatedId, use);
    }

    const costs = {
      tools: costsOf("tools", tools, facts),
      prefix: costsOf("prefix", head, facts),
      history: costsOf("history", history, facts),
    };
    return { gaps, costs, note };
  };
}

/** Of what follows the head. A head that is too small to be cached goes with it, and a request that is tells nothing. */
export function historyUse(
  facts: CacheFacts,
  at: number,
  head: number,
  tokens: number,
  repeated: NonNullable<Use["repeated"]>,
): Use | undefined {
  const minimum = facts.cacheMinimum ?? 0;
  if (head + tokens < minimum) return undefined;
  const joined = head < minimum ? head : 0;
  const cached = head + repeated.tokens < minimum ? 0 : joined + Math.min(repeated.tokens, tokens);
  return useOf(facts, at, joined + tokens, { tokens: cached, gap: repeated.gap });
}

/** The tokens that a conversation's first call should read: its common tools, its head, or that and its session text. */
export function expectedRead(
  { model: { facts }, tokens }: CacheCall,
  { gaps }: Forecast,
  lifetimes: Lifetimes,
): number {
  const found = (size: number, part: keyof Lifetimes, gap: number): number =>
    size >= (facts.cacheMinimum ?? 0) && isWarm(cacheTerms(facts, lifetimes[part]), gap) ? size : 0;
  return (
    found(tokens.head + tokens.session, "history", gaps.session) ||
    found(tokens.head, "prefix", gaps.head) ||
    found(tokens.commonTools, "tools", gaps.commonTools)
  );
}

/** What a call's head costs, and what it would cost with no modes, no cache or neither, at `price` dollars a token. */
export function estimate(call: CacheCall, forecast: Forecast, lifetimes: Lifetimes, price: number): EstimatedDollars {
  const { facts } = call.model;
  const { commonTools, head, session, onePrompt } = call.tokens;
  const minimum = facts.cacheMinimum ?? 0;
  const read = Math.min(head, expectedRead(call, forecast, lifetimes));
  const ofTools = costOf(cacheTerms(facts, lifetimes.tools), commonTools, Math.min(read, commonTools));
  const ofRest = costOf(cacheTerms(facts, lifetimes.prefix), head - commonTools, Math.max(0, read - commonTools));
  const short = onePrompt >= minimum ? cacheTerms(facts, "short") : null;
  return {
    withModesAndCache: price * (head + session < minimum ? head : ofTools + ofRest),
    withModesOnly: price * head,
    withCacheOnly: price * costOf(short, onePrompt, isWarm(short, forecast.gaps.onePrompt) ? onePrompt : 0),
    withNeither: price * onePrompt,
  };
}
