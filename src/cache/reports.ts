/** What reported usage shows: a call's cost, what it would have cost with one prompt, and whether it missed the cache. */

import type { ChangeCause, Lifetimes, MissCause, Mode, Retention } from "../contract/codes.ts";
import type { TokenUse } from "../contract/usage.ts";
import type { EvidenceStore } from "./evidence.ts";
import { historyId, historyUse, type Traffic } from "./forecast.ts";
import { lastUsed } from "./last-used.ts";
import type { Price } from "./prices.ts";
import { cacheTerms, costOf, isWarm } from "./terms.ts";
import { createThreads, type Sized } from "./threads.ts";

/** What the build knew of a call. It comes back in the receipt, so any replica can take the report. Sizes are our counts. */
export interface Expectation extends Traffic {
  id: string;
  /** The same for calls that may be one conversation. Undefined where the caller says which are, by `after`. */
  thread: string | undefined;
  at: number;
  mode: Mode;
  lifetimes: Omit<Lifetimes, "tools">;
  head: number;
  session: number;
  history: number | undefined;
  /** How much of the head was ever sent before, and what a conversation's first call should read now. */
  seen: number;
  read: number;
  sessionGap: number;
  /** One prompt's head, whether it would be warm, and the session text that it would add. */
  onePrompt: { tokens: number; warm: boolean; session: number };
  /** Why promptgate changed the tools or the system text, if it did. */
  changed: ChangeCause | undefined;
  /** The call whose receipt was sent as `after`. `tokens` is its session text and history. */
  earlier: (Sized & { id: string; lifetime: Retention }) | undefined;
}

export interface Reported {
  use: TokenUse;
  /** Undefined where the model's price is not known. */
  dollars: { billed: number; withOnePrompt: number } | undefined;
  miss: { cause: MissCause; tokens: number; dollars: number } | undefined;
}

/** A conversation's call, in the provider's own count. `cached` is what it left in the cache. */
interface Seen extends Sized {
  cached: number;
  lifetime: Retention;
  exact: boolean;
}

/** Providers cache in blocks of up to this size, so less than that may go unread without any fault. */
const BLOCK = 1024;

export type ReportReader = (expected: Expectation, use: TokenUse, price: Price | undefined) => Reported;

export function createReportReader(evidence: EvidenceStore, mostSessions: number): ReportReader {
  const calls = createThreads<Seen>(mostSessions);
  /** By how many tokens the provider's count of a head exceeds ours. It also takes in tools that we know only by name. */
  const surplus = lastUsed<number>(5000);

  return (expected, use, price) => {
    const { id, thread, at, model, lifetimes } = expected;
    const tokens = use.plain + use.read + use.written;
    const traffic = historyId("reported", expected);
    const headId = `${expected.mode} ${traffic}`;

    // A tool loop may reuse one reply, and then each of its steps is reported with the same receipt.
    const sameReceipt = calls.get(id);
    const isStep = sameReceipt !== undefined && tokens > sameReceipt.tokens;
    const changed = isStep ? undefined : expected.changed;
    const known = isStep
      ? sameReceipt
      : expected.earlier
        ? calls.get(expected.earlier.id)
        : calls.earlier(thread ?? "", expected.runKind, { at, tokens });
    const readsOnlyHead = !known && !expected.earlier && expected.read >= expected.head;
    if (readsOnlyHead && use.read > 0.6 * expected.read) surplus.set(headId, use.read - expected.read);
    const extra = surplus.get(headId) ?? 0;
    const head = Math.max(0, Math.min(tokens, expected.head + extra));
    const earlier = known ?? (expected.earlier && guessEarlier(expected, expected.earlier, use, head));

    // Where writes are not billed they are not reported either, and all of a request is cached.
    const writesShow = (model.facts.shortWrite ?? 1) > 1;
    const cached = writesShow ? use.read + use.written : tokens;
    const seen = { at, tokens, cached, lifetime: lifetimes.history, exact: true };
    for (const key of [id, thread]) if (key) calls.set(key, seen);

    const repeated =
      earlier && !changed
        ? { tokens: Math.max(0, earlier.tokens - head), gap: at - earlier.at }
        : { tokens: expected.session, gap: expected.sessionGap };
    const history = historyUse(model.facts, at, head, tokens - head, repeated);
    if (history) evidence.add(traffic, history);

    const miss = missOf({ ...expected, changed }, earlier, use, extra);
    if (!price) return { use, dollars: undefined, miss: miss && { ...miss, dollars: 0 } };
    const write = lifetimes.history === "long" ? price.longWrite : price.shortWrite;
    return {
      use,
      dollars: {
        billed: price.perToken * billedTokens(expected, use, head, price),
        withOnePrompt: price.perToken * withOnePrompt(expected, earlier, use, head, price),
      },
      miss: miss && { ...miss, dollars: price.perToken * miss.tokens * (write - price.read) },
    };
  };
}

/** Its report went to another replica, or was never sent. A hit shows its size, and otherwise our estimates do. */
function guessEarlier(now: Expectation, earlier: Sized & { lifetime: Retention }, use: TokenUse, head: number): Seen {
  const share = Math.min(1, earlier.tokens / Math.max(1, now.session + (now.history ?? 0)));
  const guess = head + share * (use.plain + use.read + use.written - head);
  const tokens = use.read > (head + guess) / 2 ? use.read : guess;
  const { at, lifetime } = earlier;
  return { at, tokens, cached: lifetime === "off" ? 0 : tokens, lifetime, exact: false };
}

/** In tokens of plain input. Where the usage does not split its writes by lifetime, the markers that were sent do. */
function billedTokens({ lifetimes }: Expectation, use: TokenUse, head: number, price: Price): number {
  const headWritten = Math.min(use.written, Math.max(0, head - use.read));
  const byMarkers = lifetimes.history === "long" ? use.written : lifetimes.prefix === "long" ? headWritten : 0;
  const long = use.writtenLong ?? byMarkers;
  return use.plain + use.read * price.read + long * price.longWrite + (use.written - long) * price.shortWrite;
}

/** One prompt keeps all that changes after the history, so only time makes it miss. */
function withOnePrompt(
  expected: Expectation,
  earlier: Seen | undefined,
  use: TokenUse,
  head: number,
  price: Price,
): number {
  const { onePrompt, model, at } = expected;
  const added = onePrompt.tokens - expected.head + onePrompt.session;
  const tokens = use.plain + use.read + use.written + added;
  const terms = cacheTerms(model.facts, "short");
  // With no terms to reckon by, it is taken to read the same share as this call did.
  if (!terms) return (billedTokens(expected, use, head, price) * tokens) / Math.max(1, tokens - added);
  if (tokens < terms.minimum) return tokens;

  const ofConversation = earlier && isWarm(terms, at - earlier.at) ? earlier.tokens + added : 0;
  const ofSession = isWarm(terms, expected.sessionGap) ? expected.session + onePrompt.session : 0;
  const ofHead = onePrompt.warm ? onePrompt.tokens + head - expected.head + ofSession : 0;
  const cached = Math.min(tokens, Math.max(ofConversation, ofHead));
  return costOf(terms, tokens, cached < terms.minimum ? 0 : cached);
}

function missOf(
  expected: Expectation,
  earlier: Seen | undefined,
  use: TokenUse,
  extra: number,
): { cause: MissCause; tokens: number } | undefined {
  const { model, lifetimes, at } = expected;
  // Context comes after the head, so it can only break a conversation that was cached.
  const changed = expected.changed === "context" && !earlier?.cached ? undefined : expected.changed;
  const terms = cacheTerms(model.facts, lifetimes.prefix);
  const ofHead = changed ? expected.head : Math.max(expected.seen, expected.read);
  // With no marker in the history, the call does not ask for what the last one cached.
  const ofConversation = lifetimes.history === "off" ? 0 : (earlier?.cached ?? 0);
  const due = Math.round(Math.max(ofConversation, ofHead && ofHead + extra));
  const tokens = due - use.read;
  const isMuch = tokens > due / 2 || (earlier?.exact && due === earlier.cached && tokens > BLOCK);
  if (!terms || due < terms.minimum || !isMuch) return undefined;

  // Where only the tools were expected, the prefix had expired.
  const wasWarm = earlier?.cached
    ? isWarm(cacheTerms(model.facts, earlier.lifetime), at - earlier.at)
    : expected.read >= expected.head && use.read < expected.read / 2;
  // A change loses nothing of a conversation that had expired anyway.
  if (earlier?.cached && !wasWarm) return { cause: "expired", tokens };
  return { cause: changed ?? (wasWarm ? "unexplained" : "expired"), tokens };
}
