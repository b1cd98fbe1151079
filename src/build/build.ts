/**
 * A build, from a valid request to its reply:
 *
 * 1. Find the agent, role and parent that the request names.
 * 2. Read the session.
 * 3. Decide the mode, and from that every input of the prompt.
 * 4. Assemble the three layers, each from its memo if it can be.
 * 5. Commit what the session should remember. A call that loses a race here starts again at step 2.
 * 6. Record the build in the stats.
 */
import { grantedRetention, retentionWarning } from "../cache/retention.ts";
import type { BuildFacts, ResolveReply, Warning } from "../contract/replies.ts";
import type { BuildRequest } from "../contract/requests.ts";
import type { Call } from "../engine/call.ts";
import { causesOfChange } from "../engine/history.ts";
import { chooseMode, type ModeChoice } from "../engine/pins.ts";
import { capWarnings } from "../engine/warnings.ts";
import type { Work } from "../engine/work.ts";
import type { Delivery } from "../providers/payload.ts";
import { NO_RECORD, type SessionRecord, type Slot } from "../sessions/store.ts";
import type { Assembler, Builder } from "./builder.ts";
import { withSession } from "./commit.ts";
import { findCall } from "./find.ts";
import { type Inputs, inputsOf } from "./inputs.ts";
import { assemble, fullPrefixTokens, type Prompt, tokensOf } from "./layers.ts";
import { pace } from "./pace.ts";
import { afterBuild, afterChoice, savedTextFor } from "./session.ts";

/** A reply before its prompt is put in a format. */
export interface Built {
  facts: BuildFacts;
  inputs: Inputs;
  prompt: Prompt;
  delivery: Delivery;
  /** What the session should hold from now on. Undefined if it stays as it is. */
  next: SessionRecord | undefined;
}

export async function build(request: BuildRequest, builder: Builder): Promise<Built> {
  const call = await findCall(request, builder); // 1
  const built = await withSession(call, builder, (slot) => pace(compose(call, slot, builder))); // 2 to 5
  await record(call, built, builder); // 6
  return built;
}

/** Steps 3 and 4, and what step 5 should write. It changes no session, so a preview runs it too. */
export function* compose(call: Call, slot: Slot | undefined, assembler: Assembler): Work<Built> {
  const session = slot?.record ?? NO_RECORD;
  const choice = chooseMode(call, session.pin);
  const inputs = inputsOf(call, choice, slot, assembler);
  const prompt = yield* assemble(inputs, savedTextFor(call, choice, inputs, session), assembler);
  const tokens = tokensOf(prompt, inputs);
  const changed = causesOfChange(session.last, prompt.record);
  const next = call.key && afterBuild(call, session, { choice, inputs, prompt, tokens, changed });

  const { format, retention, known } = call.request;
  const cacheKey = prompt.prefix.hash;
  const delivery: Delivery = {
    format: format ?? "parts",
    retention: retention ?? "short",
    model: inputs.model,
    cacheKey,
    known: known === cacheKey,
  };
  const facts: BuildFacts = {
    mode: choice.mode,
    source: choice.source,
    pinnedMode: (call.key && choice.pin?.mode) ?? null,
    runKind: choice.runKind,
    audience: inputs.audience,
    variant: inputs.model.variant,
    tools: inputs.tools.names,
    removedTools: inputs.tools.removed,
    tokens,
    cache: { key: cacheKey, memoized: prompt.memoized, changed },
    revision: call.revision,
    warnings: warningsOf(call, choice, inputs, prompt, retentionWarning(delivery)),
  };
  return { facts, inputs, prompt, delivery, next: next === session ? undefined : next };
}

/** A catalog agent's own warnings are in `/catalog`. An inline agent's have nowhere else to go. */
export function warningsOf(
  call: Call,
  choice: ModeChoice,
  inputs: Inputs,
  prompt: Prompt,
  ofFormat?: Warning,
): Warning[] {
  const ofAgent = inputs.inline ? inputs.agent.warnings : (call.heldBackWarning ?? []);
  return capWarnings(choice.warnings.concat(ofFormat ?? [], inputs.tools.warnings, prompt.warnings, ofAgent));
}

async function record(call: Call, { facts, inputs, prompt, delivery }: Built, builder: Builder): Promise<void> {
  const { model, mode, runKind } = inputs;
  const retention = grantedRetention(delivery);
  builder.stats.record({
    at: call.now,
    agent: call.agent.id,
    inline: inputs.inline,
    mode,
    runKind,
    model,
    retention,
    cacheKey: facts.cache.key,
    tokens: facts.tokens.total,
    prefixTokens: facts.tokens.prefix,
    fullTokens: mode === "full" ? facts.tokens.prefix : await pace(fullPrefixTokens(inputs, prompt, builder)),
    withSession: builder.watchSessionText(call.now, model, retention, facts, prompt.session.hash),
    memoized: prompt.memoized,
    changed: facts.cache.changed,
  });
}

/** `/resolve-mode`: it pins as a build does, and assembles nothing. */
export async function resolve(request: BuildRequest, builder: Builder): Promise<ResolveReply> {
  const call = await findCall(request, builder);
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
