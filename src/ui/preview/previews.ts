/** One request, previewed in each of the four modes. */
import type { Client } from "../../client/index.ts";
import { LAYERS, type LayerName, MODES, type Mode } from "../../contract/codes.ts";
import type { PreviewReply, SectionReport } from "../../contract/replies.ts";
import { isRefusal } from "../connection.ts";
import type { PreviewRequest } from "./request.ts";

export interface Previews {
  request: PreviewRequest;
  /** The mode that the service picks for this request, if that one can be built. */
  automatic: Mode | undefined;
  /** A mode that cannot be built has the reason. */
  modes: Record<Mode, PreviewReply | Error>;
}

export async function loadPreviews(client: Client, request: PreviewRequest): Promise<Previews> {
  async function attempt(mode?: Mode): Promise<PreviewReply | Error> {
    try {
      return await client.preview({ ...request, mode });
    } catch (error) {
      if (isRefusal(error, "empty-prefix", "over-budget", "render-failed")) return error;
      throw error;
    }
  }
  const first = await attempt();
  const automatic = built(first)?.mode;
  const entries = MODES.map(async (mode) => [mode, mode === automatic ? first : await attempt(mode)]);
  return { request, automatic, modes: Object.fromEntries(await Promise.all(entries)) };
}

export function built(outcome: PreviewReply | Error | undefined): PreviewReply | undefined {
  return outcome instanceof Error ? undefined : outcome;
}

export interface SectionRow {
  id: string;
  layer: LayerName;
  modes: Partial<Record<Mode, SectionReport>>;
  /** Its colour in the bars and the grid. A section that is in no mode has none. */
  hue: number | undefined;
}

/** Every section in prompt order, with what became of it in each mode. */
export function sectionRows({ modes }: Previews): SectionRow[] {
  const rows = new Map<string, SectionRow>();
  for (const mode of MODES) {
    for (const report of built(modes[mode])?.sections ?? []) {
      const row = rows.get(report.id) ?? { id: report.id, layer: report.layer, modes: {}, hue: undefined };
      row.modes[mode] = report;
      rows.set(report.id, row);
    }
  }
  const ordered = LAYERS.flatMap((layer) => [...rows.values()].filter((row) => row.layer === layer));
  const used = ordered.filter((row) => Object.values(row.modes).some((report) => report.included));
  // From violet through green to orange, so that a colour also says how far down the prompt a section is.
  for (const [index, row] of used.entries()) row.hue = 300 - (270 * index) / used.length;
  return ordered;
}
