/** How a build meets the provider's cache: the lifetimes that it asks for, and the receipt that says what to expect. */
import { type CacheCall, expectedRead, type Forecast } from "../cache/forecast.ts";
import { cheapestLifetimes, sameLifetime, totalCost } from "../cache/lifetimes.ts";
import { grantedRetention, offerForAuto, retentionWarning } from "../cache/retention.ts";
import { cacheTerms, isWarm } from "../cache/terms.ts";
import type { Lifetimes, Mode, RunKind } from "../contract/codes.ts";
import type { TokenCounts, Warning } from "../contract/replies.ts";
import type { Call } from "../engine/call.ts";
import { scaleTokens } from "../engine/models.ts";
import type { Side } from "../engine/rollout.ts";
import { marksTools } from "../providers/markers.ts";
import type { Baseline } from "./baseline.ts";
import type { Builder } from "./builder.ts";
import type { Conversation } from "./conversation.ts";
import type { Inputs } from "./inputs.ts";
import type { Prompt } from "./layers.ts";
import { writeReceipt } from "./receipt.ts";

export interface Assembled {
  inputs: Inputs;
  prompt: Prompt;
  tokens: TokenCounts;
  baseline: Baseline;
  conversation: Conversation;
  rollout: Side | undefined;
}

export interface Caching {
  sent: CacheCall;
  forecast: Forecast;
  cacheKey: string;
  lifetimes: Lifetimes;
  /** What `auto` would save on an average call like this one, in tokens of plain input. */
  autoSaves: number;
  warnings: Warning[];
}

export function threadOf(session: string, runKind: RunKind, mode: Mode): string | undefined {
  return session ? `${session} ${runKind} ${mode}` : undefined;
}

export function planCaching(call: Call, assembled: Assembled, builder: Builder): Caching {
  const { model, tools } = assembled.inputs;
  const { after, continued } = assembled.conversation;
  const ask = { format: call.request.format ?? "parts", retention: call.request.retention ?? "short", model };
  const cacheKey = after && continued ? after.call.cacheKey : assembled.prompt.prefix.hash;
  const sent = asSent(call, assembled, cacheKey, builder);
  const forecast = builder.forecast(sent);

  const cheapest = cheapestLifetimes(forecast.costs, offerForAuto(ask));
  // With no marker of their own, the tools are cached with the prefix.
  if (sent.tokens.commonTools === 0) cheapest.tools = cheapest.prefix;
  const lifetimes = ask.retention === "auto" ? cheapest : sameLifetime(grantedRetention(ask));
  const autoSaves = Math.max(0, totalCost(forecast.costs, lifetimes) - totalCost(forecast.costs, cheapest));

  const ofRetention = retentionWarning(ask);
  const warnings = ofRetention ? [ofRetention] : [];
  if (tools.hasShortMarker && lifetimes.prefix === "long") {
    const message =
      'tools: a 5-minute marker there would come before a 1-hour one, which is refused. Give it ttl "1h".';
    warnings.push({ code: "marker-order", message });
  }
  return { sent, forecast, cacheKey, lifetimes, autoSaves, warnings };
}

function asSent({ request, now }: Call, assembled: Assembled, cacheKey: string, { threads }: Builder): CacheCall {
  const { inputs, prompt, tokens, baseline } = assembled;
  const { after, continued, changed, session } = assembled.conversation;
  const { model, tools, agent, runKind, mode } = inputs;
  const first = continued ? after?.call : undefined;
  const sessionText = first?.sessionText ?? tokens.session;
  const history = request.historyTokens ?? undefined;
  const canMarkTools = tools.tokens && marksTools(request.format ?? "parts", model);
  const thread = history !== undefined && !after && changed.length === 0 && threadOf(session, runKind, mode);
  return {
    at: now,
    agent: agent.id,
    runKind,
    model,
    tokens: {
      commonTools: canMarkTools ? scaleTokens(tools.tokens?.common ?? 0, model.facts) : 0,
      head: first?.head ?? tokens.prefix + (tokens.tools ?? 0),
      session: sessionText,
      history,
      onePrompt: baseline.onePrompt,
    },
    hashes: {
      commonTools: tools.commonHash,
      head: tools.hash + cacheKey,
      session: prompt.session.hash,
      // A run that is offered fewer tools would share the agent's one prompt all the same.
      onePrompt: agent.hash,
    },
    earlier: first
      ? { at: first.at, tokens: first.sessionText + (first.history ?? 0) }
      : thread
        ? threads.earlier(thread, runKind, { at: now, tokens: sessionText + (history ?? 0) })
        : undefined,
  };
}

export function receiptOf({ inputs, prompt, baseline, conversation, rollout }: Assembled, caching: Caching): string {
  const { sent, forecast, lifetimes, cacheKey } = caching;
  const { gaps } = forecast;
  const { session, frame, after, changed } = conversation;
  const model = inputs.model.raw ?? "";
  // Another model has another cache, so nothing of the conversation was there to be read.
  const earlier = after?.call.model === model ? after.call : undefined;
  const oneIsWarm = isWarm(cacheTerms(inputs.model.facts, "short"), gaps.onePrompt);
  return writeReceipt(
    {
      tenant: inputs.tenant,
      session,
      frame,
      shared: inputs.saidShared,
      at: sent.at,
      agent: sent.agent,
      inline: inputs.inline,
      rollout: rollout ? [rollout.to, rollout.moved] : null,
      mode: inputs.mode,
      runKind: sent.runKind,
      model,
      cacheKey,
      head: sent.tokens.head,
      sessionText: sent.tokens.session,
      history: sent.tokens.history ?? null,
      prefixLifetime: lifetimes.prefix,
      historyLifetime: lifetimes.history,
      seen: Number.isFinite(gaps.head) ? sent.tokens.head : 0,
      read: expectedRead(sent, forecast, lifetimes),
      sessionGap: Number.isFinite(gaps.session) ? gaps.session : null,
      onePrompt: [baseline.onePrompt, oneIsWarm, baseline.addedSession],
      changed: changed[0] ?? null,
      earlier:
        after && earlier
          ? [after.id, earlier.at, earlier.sessionText + (earlier.history ?? 0), earlier.historyLifetime]
          : null,
    },
    prompt.outline,
  );
}
