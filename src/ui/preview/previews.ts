/** One request, previewed in each of the four modes. */
import { type BuildRequest, type Client, PromptgateClientError } from "../../client/index.ts";
import { type Format, LAYERS, type LayerName, MODES, type Mode } from "../../contract/codes.ts";
import type { PreviewReply, SectionReport } from "../../contract/replies.ts";
import { type Request, without } from "./request.ts";

/** A prompt that cannot be built has the reason in its place. */
export type Outcome<F extends Format = "parts"> = PreviewReply<F> | PromptgateClientError;

export interface Previews {
  /** The mode that the service picks for this request, if that one can be built. */
  automatic: Mode | undefined;
  modes: Record<Mode, Outcome>;
  /** The same request as an ordinary chat, to measure savings against. */
  chat: PreviewReply | undefined;
}

/** They decide the form of a reply, and the page needs each layer's text whole. */
export const DELIVERY_FIELDS = ["format", "after", "known"];
const BACKGROUND_FIELDS = ["role", "parent", "plan", "unattended"];

export async function attempt<F extends Format = "parts">(client: Client, request: Request): Promise<Outcome<F>> {
  try {
    return await client.preview<F>(request as BuildRequest & { format?: F });
  } catch (error) {
    if (error instanceof PromptgateClientError && error.status === 422) return error;
    throw error;
  }
}

/** `request` has no mode, and none of the `DELIVERY_FIELDS`. */
export async function loadPreviews(client: Client, request: Request): Promise<Previews> {
  const first = await attempt(client, request);
  const reply = built(first);
  const isChat = reply?.runKind === "chat" && !BACKGROUND_FIELDS.some((field) => request[field]);
  // The key is left out since its pin would decide the mode. What it said of the audience still holds.
  const audience = reply && reply.audience !== "unknown" ? reply.audience : request.audience;
  const asChat = { ...without(request, [...BACKGROUND_FIELDS, "sessionKey"]), runKind: "chat", audience };

  const [chat, ...outcomes] = await Promise.all([
    isChat ? first : attempt(client, asChat),
    ...MODES.map((mode) => (mode === reply?.mode ? first : attempt(client, { ...request, mode }))),
  ]);
  const modes = Object.fromEntries(MODES.map((mode, index) => [mode, outcomes[index]])) as Previews["modes"];
  return { automatic: reply?.mode, modes, chat: built(chat) };
}

export function built<F extends Format = "parts">(outcome: Outcome<F> | undefined): PreviewReply<F> | undefined {
  return outcome instanceof Error ? undefined : outcome;
}

/** All that comes before the history, and the turn. */
export function tokensSent({ tokens }: PreviewReply): number {
  return tokens.total + (tokens.tools ?? 0);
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
