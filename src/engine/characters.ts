/**
 * The places inside what a reader sees as one character. `Intl.Segmenter` would follow the host's ICU, and replicas
 * must cut alike.
 */
const INSIDE_CHARACTER = new RegExp(
  [
    // After a joiner, or a virama that ties two consonants.
    String.raw`(?<=[\u200d\u094d\u09cd\u0acd\u0b4d\u0c4d\u0d4d])`,
    // Before a joiner, a mark, a tag, a skin tone, the Thai and Lao vowel am, or a Hangul vowel or final.
    String.raw`[\u200d\p{M}\p{Grapheme_Extend}\p{Emoji_Modifier}\u0e33\u0eb3\u1160-\u11ff]`,
    // Between the halves of a flag.
    String.raw`(?<=(?<!\p{RI})(?:\p{RI}{2})*\p{RI})\p{RI}`,
  ].join("|"),
  "uy",
);
const LONGEST_CHARACTER = 64;

/** At most `length` units from the start, never ending inside a character. */
export function leadingCharacters(text: string, length: number): string {
  let end = length;
  for (; end > 0; end--) {
    if ((text.codePointAt(end - 1) ?? 0) > 0xffff) continue;
    INSIDE_CHARACTER.lastIndex = end;
    if (length - end >= LONGEST_CHARACTER || !INSIDE_CHARACTER.test(text)) break;
  }
  return text.slice(0, end);
}
