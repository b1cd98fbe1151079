import { MODES, type Mode, type RunKind } from "../contract/codes.ts";

/** The heaviest mode that each kind of run gets unasked. */
export const CEILING: Record<RunKind, Mode> = { chat: "full", cron: "task", subagent: "task", heartbeat: "minimal" };

export function isHeavier(a: Mode, b: Mode): boolean {
  return MODES.indexOf(a) < MODES.indexOf(b);
}

/** A run kind can only lower a mode: automatic rules stay predictable if they never add. */
export function automaticMode(
  configured: Mode | undefined,
  kind: RunKind,
): { mode: Mode; source: "run-kind" | "agent" | "default" } {
  const ceiling = CEILING[kind];
  if (kind !== "chat" && !isHeavier(ceiling, configured ?? "full")) return { mode: ceiling, source: "run-kind" };
  return configured ? { mode: configured, source: "agent" } : { mode: "full", source: "default" };
}

export function forEachMode<T>(make: (mode: Mode) => T): Record<Mode, T> {
  return { full: make("full"), task: make("task"), minimal: make("minimal"), none: make("none") };
}
