/**
 * A build, from a valid request to its reply:
 *
 * 1. Find the agent, role and parent that the request names. In a rollout, the session's key decides whose files it gets.
 * 2. Read the session.
 * 3. Decide the mode, and from that every input of the prompt.
 * 4. Assemble the three layers, each from its memo if it can be, and hold an inline agent to the rules.
 * 5. Fit them to the provider's cache: go on with the conversation if that can be done, and choose the lifetimes.
 * 6. Commit what the session should remember. A call that loses a race here starts again at step 2.
 * 7. Record the build in the stats.
 */

import type { Caller } from "../contract/caller.ts";
import type { BuildFacts, ResolveReply, Warning } from "../contract/replies.ts";
import type { BuildRequest } from "../contract/requests.ts";
import type { Call } from "../engine/call.ts";
import { chooseMode, type ModeChoice } from "../engine/pins.ts";
import { capWarnings } from "../engine/warnings.ts";
import type { Work } from "../engine/work.ts";
import type { Delivery } from "../providers/payload.ts";
import { NO_RECORD, type SessionRecord, type Slot } from "../sessions/store.ts";
import { baselineOf } from "./baseline.ts";
import type { Builder } from "./builder.ts";
import { type Assembled, type Caching, planCaching, receiptOf } from "./caching.ts";
import { withSession } from "./commit.ts";
import { goOn } from "./conversation.ts";
import { type FoundCall, findCall } from "./find.ts";
import { type Inputs, inputsOf } from "./inputs.ts";
import { assemble, type Prompt, tokensOf, turnSectionsOf } from "./layers.ts";
import { pace } from "./pace.ts";
import { record } from "./record.ts";
import { holdToRules } from "./rules.ts";
import { afterBuild, afterChoice, savedTextFor, sideOfText } from "./session.ts";

/** A reply before its prompt is put in a format. */
export interface Built {
  facts: BuildFacts;
  delivery: Delivery;
  prompt: Prompt;
  assembled: Assembled;
  caching: Caching;
  /** What the session should hold from now on. Undefined if it stays as it is. */
  next: SessionRecord | undefined;
}

export async function build(request: BuildRequest, caller: Caller, builder: Builder): Promise<Built> {
  const call = await findCall(request, caller, builder); // 1
  const priceOf = request.model ? await builder.prices() : undefined;
  const built = await withSession(call, builder, (slot) => pace(compose(call, slot, builder))); // 2 to 6
  record(built.assembled, built.caching, priceOf, builder); // 7
  return built;
}

/** Steps 3 to 5, and what step 6 should write. It changes nothing, so a preview runs it too. */
export function* compose(call: FoundCall, slot: Slot | undefined, builder: Builder): Work<Built> {
  const session = slot?.record ?? NO_RECORD;
  const choice = chooseMode(call, session.pin); // 3
  const inputs = inputsOf(call, choice, slot, builder);

  const savedText = savedTextFor(call, choice, inputs, session); // 4
  const prompt = yield* assemble(inputs, savedText, builder);
  if (call.inlineRules) yield* holdToRules(inputs, prompt, call.inlineRules, builder);
  const rollout = sideOfText(call, savedText);
  const tokens = tokensOf(prompt, inputs);
  const baseline = yield* baselineOf(call, inputs, prompt, tokens, builder);

  const conversation = goOn(call, inputs, prompt, session.last); // 5
  const assembled = { inputs, prompt, tokens, baseline, conversation, rollout };
  const caching = planCaching(call, assembled, builder);

  const { changed, updated, continued, update } = conversation;
  const { cacheKey, lifetimes } = caching;
  const { model, tools } = inputs;
  const facts: BuildFacts = {
    mode: choice.mode,
    source: choice.source,
    pinnedMode: (call.key && choice.pin?.mode) ?? null,
    runKind: choice.runKind,
    audience: inputs.audience,
    variant: model.variant,
    tools: tools.names,
    removedTools: tools.removed,
    tokens,
    cache: { key: cacheKey, memoized: prompt.memoized, changed, updated, lifetimes },
    receipt: receiptOf(assembled, caching),
    continued,
    turnSections: turnSectionsOf(prompt, inputs),
    builtFrom: rollout?.moved ? rollout.to : call.agent.id,
    revision: call.revision,
    warnings: warningsOf(call, choice, inputs, prompt, caching.warnings.concat(conversation.warning ?? [])),
  };
  const format = call.request.format ?? "parts";
  const known = continued || call.request.known === cacheKey;
  const delivery = { format, model, lifetimes, cacheKey, commonTools: tools.common, known, update };
  const next = call.key && afterBuild(call, session, { choice, inputs, prompt, tokens, changed, rollout });
  return { facts, delivery, prompt, assembled, caching, next: next === session ? undefined : next };
}

/** A catalog agent's own warnings are in `/catalog`. An inline agent's have nowhere else to go. */
export function warningsOf(
  call: Call,
  choice: ModeChoice,
  inputs: Inputs,
  prompt: Prompt,
  ofCache: Warning[] = [],
): Warning[] {
  const ofAgent = inputs.inline ? inputs.agent.warnings : (call.heldBackWarning ?? []);
  return capWarnings(choice.warnings.concat(ofCache, inputs.tools.warnings, prompt.warnings, ofAgent));
}

/** `/resolve-mode`: it pins as a build does, and assembles nothing. */
export async function resolve(request: BuildRequest, caller: Caller, builder: Builder): Promise<ResolveReply> {
  const call = await findCall(request, caller, builder);
  const { facts } = await withSession(call, builder, (slot) => {
    const session = slot?.record ?? NO_RECORD;
    const choice = chooseMode(call, session.pin);
    const { mode, source, runKind, pin } = choice;
    const warnings = choice.warnings.concat(call.heldBackWarning ?? []);
    const next = afterChoice(call, session, choice);
    return {
      facts: { mode, source, pinnedMode: (call.key && pin?.mode) ?? null, runKind, warnings },
      next: next === session ? undefined : next,
    };
  });
  return facts;
}
