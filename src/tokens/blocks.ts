const LONGEST_BLOCK = 2048;

/** The character before a place where a piece must end, whatever stands further back or further on. */
const BEFORE_SEAM = /\p{L}(?![\p{L}\p{M}'])|\p{N}(?!\p{N})|\n(?![\p{White_Space}/])/u;

/**
 * Where the block that starts at `start` ends. Blocks are paragraphs where they can be, since paragraphs recur from
 * prompt to prompt. They end only between pieces, so their counts add up to the count of the whole; `clean` is false
 * in the one case where no such place is near.
 */
export function blockEnd(text: string, start: number): { end: number; clean: boolean } {
  const window = text.slice(start, start + LONGEST_BLOCK);
  for (let at = window.indexOf("\n\n"); at !== -1; at = window.indexOf("\n\n", at + 1)) {
    const next = window.charCodeAt(at + 2);
    // Anything but white space, and the slash that the pattern lets follow a line break.
    if ((next > 0x20 && next < 0x7f && next !== 0x2f) || next > 0x3000) return { end: start + at + 2, clean: true };
  }
  if (start + window.length === text.length) return { end: text.length, clean: true };

  const from = wholeCharacter(window, LONGEST_BLOCK / 2);
  const seam = BEFORE_SEAM.exec(window.slice(from));
  const end = seam ? from + seam.index + seam[0].length : window.length;
  // At the window's edge the pattern cannot see what follows.
  return end < window.length - 1
    ? { end: start + end, clean: true }
    : { end: wholeCharacter(text, start + window.length), clean: false };
}

/** `at`, or the place before it if that would part a surrogate pair. */
export function wholeCharacter(text: string, at: number): number {
  return (text.codePointAt(at - 1) ?? 0) > 0xffff ? at - 1 : at;
}
