import { createRequire } from "node:module";
import type { Tiktoken, TiktokenBPE } from "js-tiktoken/lite";

export interface Encoding {
  /** Matches the pieces that tokens never cross. Sticky: set `lastIndex` before each use. */
  pieces: RegExp;
  countPiece(piece: string): number;
}

let loaded: Encoding | undefined;

/** Loads `o200k_base` on first use. That takes about a second, which a command that prints no count never pays. */
export function encoding(): Encoding {
  if (loaded) return loaded;
  const require = createRequire(import.meta.url);
  const lite: { Tiktoken: typeof Tiktoken } = require("js-tiktoken/lite");
  const ranks: TiktokenBPE = require("js-tiktoken/ranks/o200k_base");
  // tiktoken's `\s` is Unicode's White_Space. JavaScript's also takes the BOM, and leaves out U+0085.
  const pattern = ranks.pat_str.replaceAll("\\s", "\\p{White_Space}").replaceAll("\\S", "\\P{White_Space}");
  // We split the text ourselves, so the encoder takes what it is given as one piece.
  const encoder = new lite.Tiktoken({ ...ranks, pat_str: "[^]+" });
  // Only `decode` reads this table, which is half of the encoder's memory and 200,000 objects for each collection to visit.
  Reflect.deleteProperty(encoder, "textMap");
  loaded = { pieces: new RegExp(pattern, "uy"), countPiece: (piece) => encoder.encode(piece, [], []).length };
  return loaded;
}
