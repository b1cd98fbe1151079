/** Finds the words of `cues.yaml` in a text. That file says what each list is for. */

export const CUE_LISTS = [
  "limitHeadings",
  "forbiddingHeadings",
  "heartbeatHeadings",
  "conversationHeadings",
  "mannerHeadings",
  "limits",
  "forbids",
  "firmlyForbids",
  "dangers",
  "actions",
  "approvals",
  "conditions",
  "precautions",
  "heartbeats",
  "heartbeatRules",
  "schedules",
  "conversation",
  "character",
  "work",
  "duties",
  "determiners",
  "harmlessOpeners",
  "forbiddingOpeners",
  "reporting",
  "codeStyle",
  "nameLabels",
  "introductions",
  "articles",
  "notNames",
  "ignore",
] as const;
export type CueList = (typeof CUE_LISTS)[number];

/** A tree of cues with one character to a level, so that one pass over a text serves all lists. */
export interface Cues {
  next: Map<number, Cues>;
  /** The cues that end here. A stem may go on into a longer word. */
  ends: { list: CueList; cue: string; isStem: boolean }[];
}

/** The first cue found of each list. */
export type Found = Partial<Record<CueList, string>>;

/** Makes text comparable: no case, accents or emphasis, and one plain space for any run of spaces, `-` and `_`. */
export function fold(text: string): string {
  const plain = /^[ -~\n]*$/.test(text)
    ? text
    : text
        .normalize("NFKD")
        .replace(/[\u0300-\u036f]/g, "")
        .normalize("NFC")
        .replaceAll("’", "'");
  return plain
    .toLowerCase()
    .replace(/[\s*_‐-]{2,}|[^\S ]|[*_‐-]/g, " ")
    .trim();
}

export function createCues(entries: Iterable<[CueList, string]>): Cues {
  const root: Cues = { next: new Map(), ends: [] };
  for (const [list, written] of entries) {
    const folded = fold(written);
    let node = root;
    for (let at = 0; at < folded.length; at++)
      node = node.next.getOrInsertComputed(folded.charCodeAt(at), () => ({ next: new Map(), ends: [] }));
    node.ends.push({ list, cue: written.replace(/\*$/, ""), isStem: written.endsWith("*") });
  }
  return root;
}

/** Whether `at` lies inside a word of the Latin, Greek or Cyrillic alphabet. Other scripts may have no spaces. */
function isInsideWord(folded: string, at: number): boolean {
  const isLetter = (code: number): boolean => (code >= 0x61 && code <= 0x7a) || (code >= 0xdf && code <= 0x52f);
  return isLetter(folded.charCodeAt(at - 1)) && isLetter(folded.charCodeAt(at));
}

/** Takes a heading or a sentence. The time is its length times that of the longest cue, at most. */
export function findCues(text: string, cues: Cues): Found {
  const folded = fold(text);
  const found: Found = {};
  for (let start = 0; start < folded.length; start++) {
    if (isInsideWord(folded, start)) continue;
    const here = cuesAt(folded, start, cues);
    const ignored = here.findLast(({ list }) => list === "ignore");
    if (ignored) start = ignored.end - 1;
    else for (const { list, cue } of here) found[list] ??= cue;
  }
  return found;
}

/** The cues that begin at `start`, the shortest first. */
export function cuesAt(folded: string, start: number, cues: Cues): { list: CueList; cue: string; end: number }[] {
  const here: ReturnType<typeof cuesAt> = [];
  let node: Cues | undefined = cues;
  for (let end = start; node && end <= folded.length; node = node.next.get(folded.charCodeAt(end++))) {
    for (const { list, cue, isStem } of node.ends)
      if (isStem || !isInsideWord(folded, end)) here.push({ list, cue, end });
  }
  return here;
}
