/**
 * The memo of session layers. Thousands of sessions send the same project files and differ in a few lines, so a long
 * section's text is kept once, for all the layers that hold it.
 */
import { LRUCache } from "lru-cache";
import type { Warning } from "../contract/replies.ts";
import type { Admitted } from "../engine/context.ts";
import { digest } from "../engine/digest.ts";
import { bytesOfLayer, type Count, type HashedLayer, type Layer, type Piece } from "../engine/layer.ts";
import { detach } from "../engine/text.ts";
import { bytesOf, bytesOfServed } from "./sizes.ts";

export interface SessionEntry {
  serial: number;
  layer: HashedLayer;
  /** What the turn is rendered from. */
  matter: Admitted;
}

export interface SessionMemo {
  get(key: string): SessionEntry | undefined;
  /** Returns the entry as it is kept. */
  keep(key: string, entry: SessionEntry): SessionEntry;
}

interface Shared extends Piece {
  id: string;
  holders: number;
}

const WORTH_SHARING = 512;

class PiecedLayer implements HashedLayer {
  hash: string;
  parts: Layer["parts"];
  warnings: Warning[];
  count: Count | undefined;
  pieces: Piece[];

  constructor({ hash, parts, warnings, count }: HashedLayer, pieces: Piece[]) {
    this.hash = hash;
    this.parts = parts;
    this.warnings = warnings;
    this.count = count;
    this.pieces = pieces;
  }

  /** Joined anew for each reader, or reading it would leave a copy of the shared pieces in the memo. */
  get text(): string {
    return this.pieces.reduce((text, piece) => text + piece.text, "");
  }
}

export function createSessionMemo(most: { ownBytes: number; sharedBytes: number }): SessionMemo {
  const pool = new Map<string, Shared>();
  let sharedBytes = 0;

  function hold(text: string): Shared {
    const id = digest(text);
    const piece = pool.get(id) ?? { text: detach(text), id, holders: 0 };
    if (piece.holders++ === 0) {
      pool.set(id, piece);
      sharedBytes += bytesOfServed(text);
    }
    return piece;
  }

  function release({ layer }: SessionEntry): void {
    for (const piece of (layer.pieces ?? []).filter(isShared)) {
      if (--piece.holders > 0) continue;
      pool.delete(piece.id);
      sharedBytes -= bytesOfServed(piece.text);
    }
  }

  const entries = new LRUCache<string, SessionEntry>({ maxSize: most.ownBytes, dispose: release });

  return {
    get: (key) => entries.get(key),

    keep(key, { serial, layer, matter }) {
      const { parts, warnings } = layer;
      const pieces = cutUp(layer, hold);
      const entry = { serial, layer: new PiecedLayer(layer, pieces), matter };
      const size = pieces.reduce(
        (sum, piece) => sum + (isShared(piece) ? 8 : bytesOfServed(piece.text)),
        bytesOfLayer({ text: key, parts, warnings }) + bytesOf(matter),
      );
      if (size > most.ownBytes) release(entry);
      else entries.set(key, entry, { size });
      while (sharedBytes > most.sharedBytes) entries.pop();
      return entry;
    },
  };
}

function isShared(piece: Piece): piece is Shared {
  return "id" in piece;
}

/** Each long section is a piece, and so is what lies between them. */
function cutUp({ text, parts }: Layer, share: (text: string) => Piece): Piece[] {
  const pieces: Piece[] = [];
  let from = 0;
  for (const { start, end } of parts) {
    if (end - start < WORTH_SHARING) continue;
    if (start > from) pieces.push({ text: detach(text.slice(from, start)) });
    pieces.push(share(text.slice(start, end)));
    from = end;
  }
  if (from < text.length) pieces.push({ text: detach(text.slice(from)) });
  return pieces;
}
