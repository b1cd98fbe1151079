import { diffArrays } from "diff";

export interface Stretch {
  /** A line that the other text has in another place has `left` this place, or `arrived` at it. */
  kind: "same" | "removed" | "added" | "left" | "arrived";
  /** Each has its line break, and the blank lines after it. */
  lines: string[];
}

/** Blank lines go with the line before them: alone, they match each other and chop a diff into crumbs. */
function linesOf(text: string): string[] {
  return text ? `${text}\n\n`.split(/(?<=\n)(?!\n)/) : [];
}

/** What a line says, whatever its indent, its bullet or its heading's level. A tag or a rule says nothing. */
function wordsOf(line: string): string {
  const words = line.trim().replace(/^(?:#+|[-*+]|\d+[.)])\s+/, "");
  return /^<.*>$/.test(words) || !/\p{L}/u.test(words) ? "" : words;
}

/** `whole` is the two prompts that the texts are layers of, since a line may also move to another layer. */
export function changesBetween(before: string, after: string, whole = { before, after }): Stretch[] {
  const saidIn = (text: string): Set<string> => new Set(text.split("\n").map(wordsOf).filter(Boolean));
  const [saidBefore, saidAfter] = [saidIn(whole.before), saidIn(whole.after)];
  const [old, next] = [linesOf(before), linesOf(after)];
  // The search costs the square of the changed lines, and between modes most of those are on one side only.
  // So it gets only the lines that both sides have, and the rest are put back around its matches.
  const [oldShared, nextShared] = [sharedWith(old, next), sharedWith(next, old)];
  const stretches: Stretch[] = [];
  const done = { old: 0, next: 0 };

  function push(kind: Stretch["kind"], line: string): void {
    const last = stretches.at(-1);
    if (last?.kind === kind) last.lines.push(line);
    else stretches.push({ kind, lines: [line] });
  }
  function differUpTo(oldEnd: number, nextEnd: number): void {
    for (const line of old.slice(done.old, oldEnd)) push(saidAfter.has(wordsOf(line)) ? "left" : "removed", line);
    for (const line of next.slice(done.next, nextEnd)) push(saidBefore.has(wordsOf(line)) ? "arrived" : "added", line);
    Object.assign(done, { old: oldEnd + 1, next: nextEnd + 1 });
  }

  const [oldPlaces, nextPlaces] = [oldShared.keys(), nextShared.keys()];
  for (const { value, added, removed } of diffArrays([...oldShared.values()], [...nextShared.values()])) {
    for (const line of value) {
      const inOld = added ? undefined : oldPlaces.next().value;
      const inNext = removed ? undefined : nextPlaces.next().value;
      if (inOld === undefined || inNext === undefined) continue;
      differUpTo(inOld, inNext);
      push("same", line);
    }
  }
  differUpTo(old.length, next.length);
  return stretches;
}

/** The lines that `others` has too, by their place. */
function sharedWith(lines: string[], others: string[]): Map<number, string> {
  const known = new Set(others);
  return new Map([...lines.entries()].filter(([, line]) => known.has(line)));
}
