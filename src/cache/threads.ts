/** Finds a conversation's last call for callers who send no `after`. */

import type { RunKind } from "../contract/codes.ts";
import { lastUsed } from "./last-used.ts";

export interface Sized {
  at: number;
  tokens: number;
}

export interface Threads<T extends Sized> {
  /** The last call on this thread, if `call` looks like its sequel. */
  earlier(thread: string, runKind: RunKind, call: Sized): T | undefined;
  get(id: string): T | undefined;
  set(id: string, call: T): void;
}

/** A job's next run is a new conversation, even on the same key. The steps of one run come sooner than this. */
const LONGEST_STEP_MS = 120_000;

export function createThreads<T extends Sized>(most: number): Threads<T> {
  const last = lastUsed<T>(most);
  return {
    earlier(thread, runKind, { at, tokens }) {
      const before = last.get(thread);
      const grew = before !== undefined && tokens > before.tokens;
      return grew && (runKind === "chat" || at - before.at < LONGEST_STEP_MS) ? before : undefined;
    },
    get: (id) => last.get(id),
    set: (id, call) => void last.set(id, call),
  };
}
