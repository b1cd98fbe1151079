/** Tells a duty from advice on manner, for owners who put both under a heading such as "Tone". */
import { type CueList, type Cues, cuesAt, type Found, fold } from "./cues.ts";

const TIME_OR_PRICE = /\d:\d\d|\d ?(?:[ap]m\b|uhr\b|[点點時시€元円원])|[$€£¥] ?\d/i;

/**
 * True of "Send the digest at 8:00", "Feed the cat" and "Never wake Kim". `found` has the sentence's cues.
 * `isManner` says that it, or the text around it, has words about manner.
 */
export function isDuty(sentence: string, found: Found, isManner: boolean, cues: Cues): boolean {
  const isSpecific = TIME_OR_PRICE.test(sentence) || opensLikeAnOrder(sentence, cues);
  if (found.duties) return isSpecific || !found.conversation;
  return isSpecific && !isManner;
}

/** No list has every verb, so this goes by shape: it opens by forbidding, or its second word is one like "the". */
function opensLikeAnOrder(sentence: string, cues: Cues): boolean {
  const words = fold(sentence).replace(/^\P{L}+/u, "");
  const hasCueAt = (start: number, list: CueList): boolean => cuesAt(words, start, cues).some((it) => it.list === list);
  if (hasCueAt(0, "firmlyForbids") || hasCueAt(0, "forbiddingOpeners")) return true;
  const secondWord = /^\p{L}+ /u.exec(words)?.[0].length;
  return secondWord !== undefined && hasCueAt(secondWord, "determiners") && !hasCueAt(0, "harmlessOpeners");
}
