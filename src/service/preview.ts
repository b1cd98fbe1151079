import { LAYERS, MODES } from "../contract/codes.ts";
import { PromptgateError } from "../contract/error.ts";
import type { PreviewReply, SectionReport } from "../contract/replies.ts";
import { scaleTokens } from "../engine/models.ts";
import { forEachMode } from "../engine/modes.ts";
import type { Work } from "../engine/work.ts";
import type { SessionRecord } from "../sessions/store.ts";
import { createMeter } from "../tokens/meter.ts";
import { type Built, type Composer, compose } from "./compose.ts";
import type { Subject } from "./subject.ts";

export interface Previewed extends Built {
  facts: Omit<PreviewReply, "prompt">;
}

/** What a build would give, with the reasons. Nothing is written and nothing is counted in the stats. */
export function* preview(subject: Subject, record: SessionRecord | undefined, composer: Composer): Work<Previewed> {
  const built = yield* compose(subject, record, composer);
  const modes: PreviewReply["modes"] = forEachMode(() => null);
  for (const mode of MODES) {
    try {
      const other =
        mode === built.facts.mode
          ? built
          : yield* compose({ ...subject, request: { ...subject.request, mode } }, record, composer);
      modes[mode] = { tokens: other.facts.tokens };
    } catch (error) {
      if (!(error instanceof PromptgateError) || error.status !== 422) throw error;
    }
  }
  const agentWarnings = typeof subject.request.agent === "string" ? subject.agent.warnings : [];
  const sections = yield* reportSections(built);
  return { ...built, facts: { ...built.facts, pinnedMode: record?.pin.mode ?? null, sections, modes, agentWarnings } };
}

/** A section's count takes in the blank line after it, so that the counts of a layer add up to the layer's. */
function* reportSections({ layers, run }: Built): Work<SectionReport[]> {
  const count = createMeter();
  const reports: SectionReport[] = [];
  for (const layer of LAYERS) {
    const { text, parts } = layers[layer];
    for (const [index, { id, reason, start }] of parts.entries()) {
      const included = reason === "included";
      const end = included ? parts.find((part, at) => at > index && part.reason === "included")?.start : start;
      const { tokens } = yield* count(text.slice(start, end));
      reports.push({ id, layer, included, reason, tokens: scaleTokens(tokens, run.model.facts) });
      yield;
    }
  }
  return reports;
}
