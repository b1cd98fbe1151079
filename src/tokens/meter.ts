/**
 * Token counts that are exact on ordinary text and safe on any.
 *
 * js-tiktoken's cost is quadratic in the length of a piece, so long pieces are sliced, counts are memoized by piece
 * and by block, and a meter has an allowance after which it samples. Work is charged whether or not a memo spared it:
 * a count must not depend on what this process has seen, or budgets would cut differently on each replica.
 */
import { LRUCache } from "lru-cache";
import type { Count } from "../engine/layer.ts";
import { detach } from "../engine/text.ts";
import type { Work } from "../engine/work.ts";
import { blockEnd, wholeCharacter } from "./blocks.ts";
import { encoding } from "./encoding.ts";

interface Counted extends Count {
  /** About the microseconds that js-tiktoken takes for it. */
  cost: number;
}

/** May stop early once the count is above `enough`. */
export type Meter = (text: string, enough?: number) => Work<Count>;

const ALLOWANCE = 500_000;
/** Most texts this short are turns, which never come again. Keeping their blocks only made work for the collector. */
const SHORT_TEXT = 400;
const LONGEST_PIECE_BYTES = 384;
const SLICE_LENGTH = 64;
const COST_PER_PAUSE = 1000;
const SAMPLES = 48;
const SAMPLE_LENGTH = 24;

type Memo = LRUCache<string, Counted>;

interface MeterState {
  byPiece: Memo;
  byBlock: Memo;
  spent: number;
  /** The blocks that this meter has paid for. */
  charged: Set<string>;
}

/** Gives a function that makes meters. They share their memos, and each has one allowance for all that it counts. */
export function createMeters(): () => Meter {
  const memo = (mebibytes: number): Memo =>
    new LRUCache({ maxSize: mebibytes * 2 ** 20, sizeCalculation: (_, key) => 2 * key.length + 160 });
  const [byPiece, byBlock] = [memo(10), memo(16)];
  return () => {
    const meter = { byPiece, byBlock, spent: 0, charged: new Set<string>() };
    return (text, enough = Number.POSITIVE_INFINITY) => countBlocks(text, enough, meter);
  };
}

function* countBlocks(text: string, enough: number, meter: MeterState): Work<Count> {
  const { byPiece, byBlock } = meter;
  const keepBlocks = text.length >= SHORT_TEXT;
  let tokens = 0;
  let exact = true;
  for (let start = 0, blocks = 1; start < text.length && tokens <= enough; blocks++) {
    const { end, clean } = blockEnd(text, start);
    const block = text.slice(start, end);
    const isNew = !meter.charged.has(block);
    if (isNew && meter.spent > ALLOWANCE)
      return { tokens: tokens + (yield* estimate(text.slice(start), byPiece)), exact: false };

    let counted = keepBlocks ? byBlock.get(block) : undefined;
    if (!counted) {
      counted = yield* countPieces(block, byPiece);
      if (keepBlocks) byBlock.set(detach(block), counted);
    }
    if (isNew) {
      meter.charged.add(block);
      meter.spent += counted.cost;
    }
    tokens += counted.tokens;
    exact &&= clean && counted.exact;
    start = end;
    if (blocks % 32 === 0) yield;
  }
  return { tokens, exact };
}

function* countPieces(text: string, byPiece: Memo): Work<Counted> {
  const { pieces } = encoding();
  const total = { tokens: 0, exact: true, cost: 1 };
  let unpaused = 0;
  for (let start = 0; start < text.length;) {
    pieces.lastIndex = start;
    let end = pieces.test(text) ? pieces.lastIndex : text.length;
    if (end - start > LONGEST_PIECE_BYTES / 3 && Buffer.byteLength(text.slice(start, end)) > LONGEST_PIECE_BYTES) {
      end = wholeCharacter(text, start + SLICE_LENGTH);
      total.exact = false;
    }
    const piece = text.slice(start, end);
    // Not `get`: a piece that falls out is cheap to count again, and reordering the memo on each hit is not.
    let counted = byPiece.peek(piece);
    if (!counted) {
      counted = countPiece(piece);
      byPiece.set(detach(piece), counted);
      unpaused += counted.cost + 4;
    }
    total.tokens += counted.tokens;
    total.cost += counted.cost;
    start = end;
    if (unpaused > COST_PER_PAUSE) {
      unpaused = 0;
      yield;
    }
  }
  return total;
}

/** A piece that is one token is a look-up, and the vocabulary bounds how many of those there can be. */
function countPiece(piece: string): Counted {
  const tokens = encoding().countPiece(piece);
  return { tokens, exact: true, cost: tokens === 1 ? 0 : 5 + Buffer.byteLength(piece) ** 2 / 10 };
}

/** From samples spread evenly. Their edges split some tokens, so it errs high, which is the safe side for a budget. */
function* estimate(text: string, byPiece: Memo): Work<number> {
  if (text.length <= SAMPLES * SAMPLE_LENGTH) return (yield* countPieces(text, byPiece)).tokens;
  let tokens = 0;
  for (let index = 0; index < SAMPLES; index++) {
    const start = Math.floor((index * text.length) / SAMPLES);
    const sample = text.slice(wholeCharacter(text, start), wholeCharacter(text, start + SAMPLE_LENGTH));
    tokens += (yield* countPieces(sample, byPiece)).tokens;
    yield;
  }
  return Math.ceil((tokens * text.length) / (SAMPLES * SAMPLE_LENGTH));
}
