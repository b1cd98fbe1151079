/**
 * A head is a key's version: three readings of Redis's clock, in microseconds. None comes twice, even after an empty
 * restart, and they say which of two copies should stand once Redis has lost the order of its writes.
 */
import type { SessionRecord } from "../store.ts";

export interface Head {
  writtenAt: number;
  /** When the pin began, from nothing or by a `PUT`. Zero for a release. */
  pinnedAt: number;
  /** The last `PUT` or `DELETE` of the key that this copy descends from, or zero. */
  overruledAt: number;
}

/** The head of a key that holds nothing. */
export const NO_HEAD = "";

/** In a head that is about to be written, Redis puts the time in place of `*`. */
export const PUT_HEAD = "* * *";
export const RELEASE_HEAD = "* 0 *";

export function readHead(text: string): Head {
  const [writtenAt = 0, pinnedAt = 0, overruledAt = 0] = text.split(" ").map(Number);
  return { writtenAt, pinnedAt, overruledAt };
}

/** For a call's write, which carries on the pin that it found or begins one. */
export function headAfter({ pinnedAt, overruledAt }: Pick<Head, "pinnedAt" | "overruledAt">): string {
  return `* ${pinnedAt || "*"} ${overruledAt}`;
}

/** No copy outranks one that was written on top of it, so while Redis loses nothing, what it holds always stands. */
function outranks(a: Head, b: Head): boolean {
  if (a.pinnedAt === b.pinnedAt) return a.writtenAt > b.writtenAt;
  if (a.pinnedAt === 0) return a.overruledAt > b.pinnedAt;
  if (b.pinnedAt === 0) return a.pinnedAt > b.overruledAt;
  if (a.overruledAt > b.pinnedAt) return true;
  if (b.overruledAt > a.pinnedAt) return false;
  // The later pin was made by a replica that could not see the earlier.
  return a.pinnedAt < b.pinnedAt;
}

interface Copy {
  head: string;
  record: SessionRecord | undefined;
}

/** Whether this replica's copy should replace Redis's. A held one has changes, made after `head`, that Redis lacks. */
export function prevails(ours: Copy & { held: boolean }, theirs: Copy): boolean {
  if (ours.head === theirs.head) return ours.held;
  const [a, b] = [readHead(ours.head), readHead(theirs.head)];
  if (ours.head !== NO_HEAD && outranks(a, b)) return true;
  // A pin first made during an outage is a guess. It displaces no other, nor a release that came after it.
  const guessedAt = ours.record ? (ours.record.pin?.pinnedAt ?? Number.POSITIVE_INFINITY) : 0;
  return a.pinnedAt === 0 && b.pinnedAt === 0 && guessedAt * 1000 > b.overruledAt;
}

/** Whether whoever wrote Redis's copy had seen this replica's, as it always has unless there was an outage or a loss. */
export function wasSeen(ours: Copy & { held: boolean }, theirs: Copy): boolean {
  const [a, b] = [readHead(ours.head), readHead(theirs.head)];
  return !ours.held && (a.pinnedAt === b.pinnedAt || b.overruledAt > a.pinnedAt);
}
