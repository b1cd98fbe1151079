/** For callers who keep the turn in their own history. `prepare` keeps it for them. */
import type { ProviderFormat } from "../contract/codes.ts";
import type { Placement, ProviderRequests } from "../contract/provider-requests.ts";
import type { TurnSection } from "../contract/replies.ts";
import type { AddedItems, HistoryItems, SdkFields } from "../contract/steps.ts";
import { blocksOf, hasText, type Message, withoutMarkers } from "./formats/blocks.ts";
import type { Format } from "./formats/format.ts";
import { FORMATS } from "./formats/index.ts";
import { layOut, systemIn, targetOf } from "./layout.ts";
import { currentRun, endOfQuestion, joinParts, partsOf, type TurnPart } from "./turn.ts";

export interface Prepared<Request, Item> {
  /** The fields to spread into the SDK's call. */
  request: Request;
  /** The history with the turn in it, and no marker added. Add the model's answer to this one, and keep it. */
  history: Item[];
}

/** What is read of a reply, from the client or the library. */
interface Reply<F extends ProviderFormat> {
  request: ProviderRequests[F];
  turn: string;
  turnSections: TurnSection[];
  placement: Placement;
  variant: string;
  continued: boolean;
}

type InFormat<F extends ProviderFormat> = <const Item extends HistoryItems[F] = never>(
  reply: Reply<F>,
  history: readonly Item[],
) => Prepared<SdkFields<F, Item>, Item | AddedItems[F]>;

/**
 * Puts a reply and a history together: the system text, the history with a cache marker on its last block that can
 * take one, then the turn. Markers that the history had give way to that one, so a request has at most three of the
 * four allowed. The history that is passed in is never changed.
 *
 * Go on from the `history` that comes back. Newer Claude models refuse a thinking block if anything before it has
 * changed, and that includes a turn that is no longer there.
 */
export const prepareRequest = ((reply: Reply<ProviderFormat>, items: readonly Message[]) => {
  const format = formatOf(reply);
  const system = systemIn(format, reply.request);
  const target = targetOf(reply, system);
  const parts = partsToAdd(format, reply, items);
  const turn = { update: "", turn: joinParts(parts) };
  const afterMarker = turn.turn && format.takesText?.(items, turn, target) !== false ? turn : undefined;
  // Where the history ends in no place for it, a checklist or notes are worth a miss of the cache. The time is not.
  const goesEarlier = !afterMarker && !target.bindsThinking && parts.some(({ kind }) => kind !== "clock");
  const at = goesEarlier ? endOfQuestion(format, items) : items.length;
  const history = items.slice(0, at);
  if (afterMarker || goesEarlier) format.append(history, turn, target);
  history.push(...items.slice(at));
  const sent = goesEarlier ? history : items;
  const messages = target.markers.history ? sent.map(withoutMarkers) : sent;
  const layout = { fields: reply.request, system, messages, additions: [], afterMarker };
  return { request: layOut(format, layout, target), history };
}) as InFormat<"anthropic"> &
  InFormat<"openai-chat"> &
  InFormat<"openai-responses"> &
  InFormat<"gemini"> &
  InFormat<"bedrock">;

function formatOf({ request, continued }: Reply<ProviderFormat>): Format {
  if (!request) throw new TypeError('prepareRequest needs a reply in a provider\'s format, not "parts" or "text".');
  if (continued) throw new TypeError("prepareRequest needs a whole reply. To go on from a receipt, use prepare.");
  if ("messages" in request) return FORMATS["openai-chat"];
  if ("input" in request) return FORMATS["openai-responses"];
  if ("systemInstruction" in request) return FORMATS.gemini;
  // Both have `system`, and only Anthropic's blocks have a type.
  return request.system.some((block) => "type" in block) ? FORMATS.anthropic : FORMATS.bedrock;
}

/** The history itself shows what this run has been told. */
function partsToAdd(
  format: Format,
  { turn, turnSections }: Reply<ProviderFormat>,
  history: readonly Message[],
): TurnPart[] {
  const parts = partsOf(turn, turnSections);
  const { start, inLoop } = currentRun(format, history);
  const said = history
    .slice(start)
    .filter((message) => !format.isModels(message) && message.role !== "tool" && message.role !== "system")
    .flatMap((message) => message.parts ?? blocksOf(message.content))
    .filter(hasText)
    .map(({ text }) => text as string);
  if (!inLoop) return said.at(-1)?.endsWith(turn) ? [] : parts;
  // A section is known by its first line. It may have changed since it was said, and changed back.
  const latest = (text: string): string | undefined => said.findLast((it) => it.includes(text.split("\n", 1)[0] ?? ""));
  return parts.filter(({ text }) => !latest(text)?.includes(text));
}
