/** The last step of a build: it counts in the stats, and in what is known of the provider's cache. */
import { estimate } from "../cache/forecast.ts";
import type { PriceOf } from "../cache/prices.ts";
import { cacheTerms, isWarm } from "../cache/terms.ts";
import type { Builder } from "./builder.ts";
import { type Assembled, type Caching, threadOf } from "./caching.ts";

export function record(assembled: Assembled, caching: Caching, priceOf: PriceOf | undefined, builder: Builder): void {
  const { inputs, prompt, tokens, baseline, conversation } = assembled;
  const { sent, forecast, lifetimes } = caching;
  const { model, mode, runKind, tools } = inputs;
  const { head, session, history } = sent.tokens;
  forecast.note();
  const thread = history !== undefined && !conversation.after && threadOf(conversation.session, runKind, mode);
  if (thread) builder.threads.set(thread, { at: sent.at, tokens: session + (history ?? 0) });

  const price = priceOf?.(model, head + session + (history ?? 0))?.perToken;
  const terms = cacheTerms(model.facts, lifetimes.prefix);
  const isSmall = terms !== null && head < terms.minimum;
  const needsSession = isSmall && head + session >= terms.minimum;
  const sessionGap = sent.earlier ? sent.at - sent.earlier.at : forecast.gaps.session;
  builder.stats.record({
    at: sent.at,
    agent: sent.agent,
    inline: inputs.inline,
    rollout: assembled.rollout,
    mode,
    runKind,
    model: model.id ?? null,
    retention: lifetimes.prefix,
    terms,
    cacheKey: caching.cacheKey,
    toolsHash: tools.definitions ? tools.hash : "",
    tokens,
    fullTokens: baseline.fullPrefix,
    sessionTokensSaved: baseline.addedSession,
    withSession: needsSession ? (isWarm(terms, sessionGap) ? "warm" : "cold") : undefined,
    belowMinimum: isSmall && !needsSession,
    dollars: price === undefined ? undefined : estimate(sent, forecast, lifetimes, price),
    autoSaves: caching.autoSaves * (price ?? 0),
    memoized: prompt.memoized,
    changed: conversation.changed,
  });
}
