/** What a build would give. Nothing is written to the session, and nothing is counted in the stats. */

import type { Caller } from "../contract/caller.ts";
import { LAYERS, MODES } from "../contract/codes.ts";
import { PromptgateError } from "../contract/error.ts";
import type { PreviewReply, SectionReport, Warning } from "../contract/replies.ts";
import type { BuildRequest } from "../contract/requests.ts";
import { scaleTokens } from "../engine/models.ts";
import { forEachMode } from "../engine/modes.ts";
import { chooseMode } from "../engine/pins.ts";
import type { Work } from "../engine/work.ts";
import type { Slot } from "../sessions/store.ts";
import { type Built, compose, warningsOf } from "./build.ts";
import type { Assembler, Builder } from "./builder.ts";
import type { Assembled } from "./caching.ts";
import { warnDegraded } from "./commit.ts";
import { type FoundCall, findCall } from "./find.ts";
import { type Inputs, inputsOf } from "./inputs.ts";
import { assemble, type Prompt } from "./layers.ts";
import { pace } from "./pace.ts";
import { holdToRules } from "./rules.ts";
import { savedTextFor } from "./session.ts";

export interface Previewed extends Built {
  facts: Omit<PreviewReply, "prompt">;
}

export interface Rendered {
  facts: { warnings: Warning[] };
  inputs: Inputs;
  prompt: Prompt;
}

/** With the reason why each section is in or out, and the tokens of the other modes. */
export function preview(request: BuildRequest, caller: Caller, builder: Builder): Promise<Previewed> {
  return readOnly(request, caller, builder, explain);
}

/** The text alone, which needs no tokenizer unless there is a budget. */
export function render(request: BuildRequest, caller: Caller, builder: Builder): Promise<Rendered> {
  return readOnly(request, caller, builder, renderText);
}

async function readOnly<T extends Rendered | Previewed>(
  request: BuildRequest,
  caller: Caller,
  builder: Builder,
  work: (call: FoundCall, slot: Slot | undefined, builder: Builder) => Work<T>,
): Promise<T> {
  const call = await findCall(request, caller, builder);
  const slot = call.key && (await builder.sessions.peek(call.key));
  const result = await pace(work(call, slot, builder));
  if (slot?.degraded) warnDegraded(result.facts);
  return result;
}

export function* renderText(call: FoundCall, slot: Slot | undefined, assembler: Assembler): Work<Rendered> {
  const choice = chooseMode(call, slot?.record?.pin);
  const inputs = inputsOf(call, choice, slot, assembler);
  const prompt = yield* assemble(inputs, savedTextFor(call, choice, inputs, slot?.record), assembler, false);
  if (call.inlineRules) yield* holdToRules(inputs, prompt, call.inlineRules, assembler);
  return { facts: { warnings: warningsOf(call, choice, inputs, prompt) }, inputs, prompt };
}

function* explain(call: FoundCall, slot: Slot | undefined, builder: Builder): Work<Previewed> {
  const built = yield* compose(call, slot, builder);
  const modes: PreviewReply["modes"] = forEachMode(() => null);
  for (const mode of MODES) {
    try {
      const inMode = { ...call, request: { ...call.request, mode } };
      const { facts } = mode === built.facts.mode ? built : yield* compose(inMode, slot, builder);
      modes[mode] = { tokens: facts.tokens };
    } catch (error) {
      if (!(error instanceof PromptgateError) || error.status !== 422) throw error;
    }
  }
  const agentWarnings = typeof call.request.agent === "string" ? call.agent.warnings : [];
  const sections = yield* reportSections(built.assembled, builder);
  const pinnedMode = slot?.record?.pin?.mode ?? null;
  return { ...built, facts: { ...built.facts, pinnedMode, sections, modes, agentWarnings } };
}

/** A section's count takes in the blank line after it, so that the counts of a layer add up to the layer's. */
function* reportSections({ prompt, inputs }: Assembled, { createMeter }: Assembler): Work<SectionReport[]> {
  const count = createMeter();
  const reports: SectionReport[] = [];
  for (const layer of LAYERS) {
    const { text, parts } = prompt[layer];
    for (const [index, { id, reason, start }] of parts.entries()) {
      const included = reason === "included";
      const end = included ? parts.find((part, at) => at > index && part.reason === "included")?.start : start;
      const { tokens } = yield* count(text.slice(start, end));
      reports.push({ id, layer, included, reason, tokens: scaleTokens(tokens, inputs.model.facts) });
      yield;
    }
  }
  return reports;
}
