import type { Mode, PinSource, RunKind, Source } from "../contract/codes.ts";
import type { Warning } from "../contract/replies.ts";
import type { Call } from "./call.ts";
import { automaticMode, CEILING, isHeavier } from "./modes.ts";

export interface Pin {
  mode: Mode;
  source: PinSource;
  /** Null, like `runKind`, in a manual pin that no call has used yet. */
  agent: string | null;
  runKind: RunKind | null;
  pinnedAt: number;
  /** In a manual pin: the last use of the session before it was set. A store knows only when a record was last touched. */
  usedBefore?: number;
}

export interface ModeChoice {
  mode: Mode;
  source: Source;
  runKind: RunKind;
  /** A chat, or a heartbeat or cron run that shares a chat's key and so its cache. */
  asChat: boolean;
  /** It is not the session's own run: it leaves the pin and the record of the last build alone. */
  side: boolean;
  /** The session's pin after this call: the same object if the call leaves it alone. */
  pin: Pin | undefined;
  warnings: Warning[];
}

export function chooseMode(call: Call, held: Pin | undefined): ModeChoice {
  const { request, agent, role, key } = call;
  const runKind = request.runKind ?? (role ? "subagent" : key?.runKind) ?? inheritedKind(call, held) ?? "chat";
  const side = isSideCall(call, runKind, held);
  const binding = held && (held.source === "manual" || !outgrows(call, runKind, held)) ? held : undefined;
  const unpinned = request.mode
    ? { mode: request.mode, source: "override" as const }
    : automaticMode(agent.mode, runKind);
  const { mode, source } = binding && !request.mode ? { mode: binding.mode, source: "pin" as const } : unpinned;

  let pin = held;
  // Not by spreading: V8 then gives each pin a shape of its own, which costs memory and slows every read.
  if (!side && !binding)
    pin = { mode: unpinned.mode, source: unpinned.source, agent: agent.id, runKind, pinnedAt: call.now };
  // A manual pin keeps its mode, but learns whose session this is.
  else if (!side && binding && outgrows(call, runKind, binding)) pin = { ...binding, agent: agent.id, runKind };

  const asChat = runKind === "chat" || (runKind !== "subagent" && binding?.runKind === "chat");
  return { mode, source, runKind, asChat, side, pin, warnings: source === "pin" ? staleness(mode, call) : [] };
}

/** A job or a subagent on an opaque key need only give its kind once. A heartbeat is never inherited: a person may come next. */
function inheritedKind(call: Call, held: Pin | undefined): RunKind | undefined {
  if (held?.agent !== call.agent.id) return undefined;
  return held.runKind === "cron" || held.runKind === "subagent" ? held.runKind : undefined;
}

/** A one-off such as a title, a visitor on a chat's key, or a child on a job's. */
function isSideCall({ request, key, role }: Call, runKind: RunKind, held: Pin | undefined): boolean {
  if (request.mode === "none") return true;
  if (held?.runKind === "chat") return runKind !== "chat" || role !== undefined;
  const isChild = runKind === "subagent" && Boolean(role ?? request.parent);
  return isChild && (isJob(key?.runKind) || isJob(held?.runKind));
}

export function isJob(runKind: RunKind | null | undefined): boolean {
  return runKind === "cron" || runKind === "heartbeat";
}

/** Some orchestrators run heartbeats under the chat's key, and neither a person nor a job may inherit `minimal`. */
function outgrows(call: Call, runKind: RunKind, pin: Pin): boolean {
  return pin.agent !== call.agent.id || pin.runKind === null || isHeavier(CEILING[runKind], CEILING[pin.runKind]);
}

function staleness(pinned: Mode, { agent: { mode: agentMode } }: Call): Warning[] {
  if (!agentMode || !isHeavier(pinned, agentMode)) return [];
  const message = `The session is pinned to ${pinned}, but the agent's mode is now ${agentMode}. Release the pin to follow it.`;
  return [{ code: "pin-stale", message }];
}

/** `touchedAt` is when the session that holds `held` was last used or written. */
export function manualPin(mode: Mode, held: Pin | undefined, touchedAt: number, now: number): Pin {
  const { agent = null, runKind = null } = held ?? {};
  return { mode, source: "manual", agent, runKind, pinnedAt: now, usedBefore: held && lastUse(held, touchedAt) };
}

/** When a call last used the session, if one has. */
export function lastUse(pin: Pin, touchedAt: number): number | undefined {
  if (!wasOnlySet(pin, touchedAt)) return touchedAt;
  return pin.usedBefore ?? (pin.agent === null ? undefined : touchedAt);
}

/** Nothing has touched the session since an operator set its pin. */
export function wasOnlySet(pin: Pin | undefined, touchedAt: number): boolean {
  return pin?.source === "manual" && touchedAt <= pin.pinnedAt;
}
