/**
 * `prepare`, for the client and the library alike:
 *
 * 1. Find the last request in `state` that the model has answered.
 * 2. Build, with that request's receipt as `after`.
 * 3. Go on from that request if the reply is continued, and otherwise start afresh.
 * 4. Place the reply's update and turn, and lay out the request.
 */
import type { ProviderFormat } from "../contract/codes.ts";
import type { BuildReply } from "../contract/replies.ts";
import type { BuildRequest } from "../contract/requests.ts";
import type { Prepare, PrepareRequest } from "../contract/steps.ts";
import { digestOf } from "./digest.ts";
import { type Message, withoutMarkers } from "./formats/blocks.ts";
import type { Format, Target } from "./formats/format.ts";
import { FORMATS } from "./formats/index.ts";
import { layOut, type PlacedAddition, systemIn, targetOf } from "./layout.ts";
import {
  type Checkpoint,
  type Fallback,
  lastAnswered,
  openState,
  readHistory,
  type State,
  sealState,
} from "./state.ts";
import { toolsToSend, unmarkedTools } from "./tools.ts";
import { currentRun, endOfQuestion, joinParts, newInLoop, partsOf, type TurnPart } from "./turn.ts";

export type Reply = BuildReply<ProviderFormat>;

/** Makes a build. The client can answer from `state` in an outage, and says what to keep there for the next. */
export type Ask = (request: BuildRequest, state: State | undefined) => Promise<{ reply: Reply; fallback?: Fallback }>;

/** Past this, the next message from the user starts afresh, so that superseded text does not fill the context. */
const MOST_UPDATE_CHARACTERS = 100_000;
const CHARACTERS_PER_TOKEN = 3.5;

export function createPrepare(ask: Ask): Prepare {
  return (async (request: PrepareRequest, given: readonly Message[], sealed: unknown) => {
    const format = checkedFormat(request, given);
    // Copied before the first await, since the caller may add to its list meanwhile.
    const messages = given.map(withoutMarkers);
    const history = readHistory(messages);
    const run = currentRun(format, messages);
    const old = openState(sealed, request.format);

    let answered = old && lastAnswered(old, format, messages, history); // 1
    let earlier = old?.additions.slice(0, answered?.additions ?? 0) ?? [];
    if (!run.inLoop && lengthOf(earlier, "update") > MOST_UPDATE_CHARACTERS) [answered, earlier] = [undefined, []];

    const tools = Array.isArray(request.tools) ? unmarkedTools(request.tools) : request.tools;
    const characters = history.characters + lengthOf(earlier, "update") + lengthOf(earlier, "turn");
    const historyTokens = request.historyTokens ?? Math.ceil(characters / CHARACTERS_PER_TOKEN);
    const filled = { retention: request.retention ?? "auto", historyTokens, after: answered?.receipt };
    const { reply, fallback } = await ask({ ...request, tools, ...filled } as BuildRequest, old); // 2

    const from = reply.continued ? answered : undefined; // 3
    const system = old && reply.continued ? old.system : systemIn(format, reply.request);
    const thinkingFrom = old && from ? old.thinkingFrom : reply.placement.bindsThinking ? messages.length : 0;
    const target = targetOf(reply, system);

    const placed = place({ format, target, messages, reply, from, now: request.context?.now, ...run }); // 4
    const additions = [...(from ? earlier : []), ...placed.additions];
    const { receipt, said } = placed;
    const { length } = messages;
    const latest = { length, digest: history.digests[length] ?? 0, receipt, additions: additions.length, said };
    const beforeRun = from && old?.checkpoints.find((it) => it.length < run.start && it.length < from.length);
    const checkpoints = [latest, from, run.inLoop ? beforeRun : undefined].filter((it) => it !== undefined);

    const removed = new Set(reply.removedTools.map(({ name }) => name));
    const layout = {
      fields: reply.request,
      system,
      messages: messages.map((it, at) => {
        const message = removed.size > 0 && format.withoutReferences ? format.withoutReferences(it, removed) : it;
        return at < thinkingFrom && format.withoutThinking ? format.withoutThinking(message) : message;
      }),
      additions,
      lastEnd: from?.length,
      tools: tools ? toolsToSend(format, tools, reply.tools, target) : undefined,
    };
    const systemDigest = system === old?.system ? old.systemDigest : digestOf(system);
    const state = { system, systemDigest, additions, thinkingFrom, checkpoints, ...(fallback && { fallback }) };
    return { request: layOut(format, layout, target), reply, state: sealState(state, request.format) };
  }) as unknown as Prepare;
}

function checkedFormat(request: PrepareRequest, messages: readonly unknown[]): Format {
  if (!Object.hasOwn(FORMATS, request?.format))
    throw new TypeError(`prepare needs a provider's format: one of ${Object.keys(FORMATS).join(", ")}.`);
  if (!Array.isArray(messages) || !messages.every(isObject))
    throw new TypeError(`prepare needs the history as a list of messages in the format ${request.format}.`);
  const at = messages.findIndex(({ content, parts }) => !isContent(content) || !isContent(parts));
  if (at !== -1) throw new TypeError(`prepare needs the content of messages[${at}] as a string or a list of blocks.`);
  return FORMATS[request.format];
}

function isObject(value: unknown): value is Message {
  return typeof value === "object" && value !== null;
}

function isContent(value: unknown): boolean {
  return value == null || typeof value === "string" || (Array.isArray(value) && value.every(isObject));
}

function lengthOf(additions: readonly PlacedAddition[], field: "update" | "turn"): number {
  return additions.reduce((sum, addition) => sum + addition[field].length, 0);
}

interface Placing {
  format: Format;
  target: Target;
  messages: readonly Message[];
  reply: Reply;
  /** The request that this one goes on from. Undefined if it starts afresh. */
  from: Checkpoint | undefined;
  now: string | null | undefined;
  start: number;
  inLoop: boolean;
}

function place(placing: Placing): Pick<Checkpoint, "receipt" | "said"> & { additions: PlacedAddition[] } {
  const { format, target, messages, reply, from, now, start, inLoop } = placing;
  const { update, receipt } = reply;
  const saidBefore = from && from.length >= start ? from.said : {};
  // Without the time, so that a new `now` alone is no change.
  const digest = ({ text }: TurnPart): number => digestOf(now ? text.replaceAll(now.trim(), "") : text);
  const all = partsOf(reply.turn, reply.turnSections);
  const goesOn = inLoop && from !== undefined && from.length >= start;
  const parts = goesOn ? newInLoop(all, (part) => saidBefore[part.id] === digest(part)) : all;
  const said = { ...saidBefore, ...Object.fromEntries(parts.map((part) => [part.id, digest(part)])) };

  const addition = { at: messages.length, update, turn: joinParts(parts) };
  if (!addition.update && !addition.turn) return { receipt, said, additions: [] };
  // A job may begin with the turn alone. Without it there, a fresh start would open with the model's message.
  const opening = messages.findIndex(({ role }) => role !== "system");
  const isAsked = (it: Message): boolean => it.role !== "system" && !format.isModels(it) && !format.isToolResult(it);
  if (!from && opening !== -1 && !messages.some(isAsked))
    return { receipt, said, additions: [{ ...addition, at: opening }] };
  if (format.takesText?.(messages, addition, target) !== false) return { receipt, said, additions: [addition] };
  // The earlier receipt makes the next reply bring the update again.
  if (from) return { receipt: update ? from.receipt : receipt, said: saidBefore, additions: [] };
  // A fresh start has no earlier request to extend, so the turn can go where the run began.
  return { receipt, said, additions: [{ ...addition, at: endOfQuestion(format, messages) }] };
}
