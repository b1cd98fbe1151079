import { CHANGE_CAUSES, type ChangeCause, type Mode, type Source } from "../contract/codes.ts";

/** What a build was made from, as one id for each cause of a change, and the hashes of the texts that came of it. */
export interface BuildRecord extends Record<ChangeCause, string> {
  prefixHash: string;
  sessionHash: string;
  /** Of the tools' names and definitions. Empty in a record that is older than this field. */
  toolsHash: string;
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

/**
 * An input that differs is only a cause when the text differs too, and the context reaches only the session text. Tools
 * stand before the text in a provider's request, so any change of them counts.
 */
export function causesOfChange(last: BuildRecord | undefined, next: BuildRecord): ChangeCause[] {
  if (!last || last === next) return [];
  const otherTools = last.toolsHash !== "" && last.toolsHash !== next.toolsHash;
  if (sameText(last, next)) return otherTools ? ["tools"] : [];
  const sameSession = last.sessionHash === next.sessionHash;
  return CHANGE_CAUSES.filter(
    (cause) =>
      (cause === "tools" && otherTools) || (last[cause] !== next[cause] && !(cause === "context" && sameSession)),
  );
}

export function sameRecord(last: BuildRecord | undefined, next: BuildRecord): boolean {
  if (last === next) return true;
  if (!last || !sameText(last, next) || last.toolsHash !== next.toolsHash) return false;
  return CHANGE_CAUSES.every((cause) => last[cause] === next[cause]);
}

export function withChange(changes: readonly Change[], change: Change): Change[] {
  return [...changes.slice(1 - CHANGES_KEPT), change];
}
