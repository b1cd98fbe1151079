import { type LayerName, MODES, type Mode } from "../contract/codes.ts";
import { PromptgateError } from "../contract/error.ts";
import type { PreviewReply, SectionReport, TokenCounts, Warning } from "../contract/replies.ts";
import type { BuildRequest } from "../contract/requests.ts";
import { forEachMode } from "../engine/modes.ts";
import type { Promptgate } from "../service/index.ts";

export interface ModeTotals {
  tokens: TokenCounts;
  /** Tokens fewer than full mode's. Null if full cannot be built. */
  saved: number | null;
  perDay: number;
  savedPerDay: number | null;
}

/** One request in all four modes. A mode that cannot be built is null, and `refused` says why. */
export interface Comparison {
  runsPerDay: number;
  sections: { id: string; layer: LayerName; modes: Record<Mode, Pick<SectionReport, "reason" | "tokens"> | null> }[];
  modes: Record<Mode, ModeTotals | null>;
  refused: Partial<Record<Mode, string>>;
  warnings: Warning[];
}

/** Rejects if no mode at all can be built. */
export async function compareModes(gate: Promptgate, request: BuildRequest, runsPerDay: number): Promise<Comparison> {
  const replies = new Map<Mode, PreviewReply>();
  const refusals = new Map<Mode, PromptgateError>();
  for (const mode of MODES) {
    try {
      replies.set(mode, await gate.preview({ ...request, mode, format: "parts" }));
    } catch (error) {
      if (!(error instanceof PromptgateError) || error.status !== 422) throw error;
      refusals.set(mode, error);
    }
  }
  const [first] = replies.values();
  if (!first) throw refusals.get("full");

  const full = replies.get("full")?.tokens.total;
  const warnings = [...first.agentWarnings, ...[...replies.values()].flatMap((reply) => reply.warnings)];
  return {
    runsPerDay,
    sections: first.sections.map(({ id, layer }, index) => ({
      id,
      layer,
      modes: forEachMode((mode) => {
        const section = replies.get(mode)?.sections[index];
        return section ? { reason: section.reason, tokens: section.tokens } : null;
      }),
    })),
    modes: forEachMode((mode) => {
      const tokens = replies.get(mode)?.tokens;
      if (!tokens) return null;
      const saved = full === undefined ? null : full - tokens.total;
      return { tokens, saved, perDay: tokens.total * runsPerDay, savedPerDay: saved && saved * runsPerDay };
    }),
    refused: Object.fromEntries([...refusals].map(([mode, { message }]) => [mode, message])),
    warnings: [...new Map(warnings.map((warning) => [warning.message, warning])).values()],
  };
}
