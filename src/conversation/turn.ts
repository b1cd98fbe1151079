/** Which of a turn's sections a call needs. */
import type { TurnSection } from "../contract/replies.ts";
import type { Message } from "./formats/blocks.ts";
import type { Format } from "./formats/format.ts";

export interface TurnPart extends Pick<TurnSection, "id" | "kind"> {
  text: string;
}

/** A turn that the caller has replaced counts as one section. */
export function partsOf(turn: string, sections: readonly TurnSection[]): TurnPart[] {
  if ((sections.at(-1)?.end ?? 0) !== turn.length) return turn ? [{ id: "", kind: "text", text: turn }] : [];
  return sections.map(({ id, kind, start, end }) => ({ id, kind, text: turn.slice(start, end) }));
}

export function joinParts(parts: readonly TurnPart[]): string {
  return parts.map(({ text }) => text).join("\n\n");
}

/** What a tool loop needs: the sections that are new, and the time only along with those. */
export function newInLoop(parts: readonly TurnPart[], wasSaid: (part: TurnPart) => boolean): TurnPart[] {
  const needed = parts.filter((part) => part.kind === "clock" || !wasSaid(part));
  return needed.some(({ kind }) => kind !== "clock") ? needed : [];
}

/**
 * Where the run that the history ends in began: after the model's last answer that called no tool. `inLoop` says that the
 * model has worked since, and that no person has spoken last.
 */
export function currentRun(format: Format, history: readonly Message[]): { start: number; inLoop: boolean } {
  const isAside = ({ role, type }: Message): boolean =>
    role === "system" || role === "developer" || type === "compaction_trigger";
  const isAnswer = (message: Message, at: number): boolean => {
    const next = history[at + 1];
    return format.isModels(message) && !(next && (format.isModels(next) || format.isToolResult(next)));
  };
  const last = history.findLast((message) => !isAside(message));
  return { start: history.findLastIndex(isAnswer) + 1, inLoop: last !== undefined && format.isToolResult(last) };
}

/** The place after the last message that a person wrote. */
export function endOfQuestion(format: Format, history: readonly Message[]): number {
  return history.findLastIndex((message) => message.role === "user" && !format.isToolResult(message)) + 1;
}
