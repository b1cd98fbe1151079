import { CHANGE_CAUSES, type ChangeCause, type Mode, type Source } from "../contract/codes.ts";

/** What a build was made from, as one id for each cause of a change, and the hashes of the texts that came of it. */
export interface BuildRecord extends Record<ChangeCause, string> {
  prefixHash: string;
  sessionHash: string;
}

export interface Change {
  at: number;
  mode: Mode;
  source: Source;
  model: string | null;
  cacheKey: string;
  tokens: number;
  changed: ChangeCause[];
}

const CHANGES_KEPT = 10;

function sameText(a: BuildRecord, b: BuildRecord): boolean {
  return a.prefixHash === b.prefixHash && a.sessionHash === b.sessionHash;
}

/** An input that differs is only a cause when the text differs too, and the context reaches only the session text. */
export function causesOfChange(last: BuildRecord | undefined, next: BuildRecord): ChangeCause[] {
  if (!last || sameText(last, next)) return [];
  const sameSession = last.sessionHash === next.sessionHash;
  return CHANGE_CAUSES.filter((cause) => last[cause] !== next[cause] && !(cause === "context" && sameSession));
}

export function sameRecord(last: BuildRecord | undefined, next: BuildRecord): boolean {
  if (last === next) return true;
  return last !== undefined && sameText(last, next) && CHANGE_CAUSES.every((cause) => last[cause] === next[cause]);
}

export function withChange(changes: readonly Change[], change: Change): Change[] {
  return [...changes.slice(1 - CHANGES_KEPT), change];
}
