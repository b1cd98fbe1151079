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
import { chooseMode, type ModeChoice } from "../engine/pins.ts";
import { capWarnings } from "../engine/warnings.ts";
import type { Work } from "../engine/work.ts";
import type { Delivery } from "../providers/payload.ts";
import { type SessionRecord, withPin } from "../sessions/store.ts";
import type { Assembler, Builder } from "./builder.ts";
import { withSession } from "./commit.ts";
import { findCall } from "./find.ts";
import { type Inputs, inputsOf } from "./inputs.ts";
import { assemble, fullPrefixTokens, type Prompt, tokensOf } from "./layers.ts";
import { pace } from "./pace.ts";
import { remember, savedTextFor } from "./session.ts";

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
  const built = await withSession(call, builder, (session) => pace(compose(call, session, builder))); // 2 to 5
  await record(call, built, builder); // 6
  return built;
}

/** Steps 3 and 4, and what step 5 should write. It changes no session, so a preview runs it too. */
export function* compose(call: Call, session: SessionRecord | undefined, assembler: Assembler): Work<Built> {
  const choice = chooseMode(call, session?.pin);
  const inputs = inputsOf(call, choice, assembler);
  const prompt = yield* assemble(inputs, savedTextFor(inputs, session), assembler);
  const tokens = tokensOf(prompt, inputs);
  const { changed, next } = remember(call, session, { choice, inputs, prompt, tokens });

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
    warnings: warningsOf(call, choice, prompt, retentionWarning(delivery)),
  };
  return { facts, inputs, prompt, delivery, next };
}

/** A catalog agent's own warnings are in `/catalog`. An inline agent's have nowhere else to go. */
export function warningsOf(call: Call, choice: ModeChoice, prompt: Prompt, ofFormat?: Warning): Warning[] {
  const ofAgent = typeof call.request.agent === "string" ? (call.heldBackWarning ?? []) : call.agent.warnings;
  return capWarnings(choice.warnings.concat(ofFormat ?? [], prompt.warnings, ofAgent));
}

async function record(call: Call, { facts, inputs, prompt, delivery }: Built, builder: Builder): Promise<void> {
  const { model, mode, runKind } = inputs;
  const retention = grantedRetention(delivery);
  builder.stats.record({
    at: call.now,
    agent: call.agent.id,
    inline: typeof call.request.agent !== "string",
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
  const { facts } = await withSession(call, builder, (session) => {
    const { mode, source, runKind, pin, warnings } = chooseMode(call, session?.pin);
    const pinnedMode = (call.key && pin?.mode) ?? null;
    return {
      facts: { mode, source, pinnedMode, runKind, warnings: warnings.concat(call.heldBackWarning ?? []) },
      next: pin && pin !== session?.pin ? withPin(session, pin) : undefined,
    };
  });
  return facts;
}
