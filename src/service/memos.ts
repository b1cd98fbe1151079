import { LRUCache } from "lru-cache";
import type { Agent } from "../engine/agent.ts";
import { bytesOfLayer, type HashedLayer, type Layer } from "../engine/layer.ts";
import type { Model } from "../engine/models.ts";
import type { ToolSet } from "../engine/tools.ts";
import { createSessionMemo, type SessionMemo } from "./session-memo.ts";
import { bytesOf, bytesOfServed } from "./sizes.ts";

const MIB = 2 ** 20;

export interface PrefixEntry {
  /** Stands for this entry's key in the keys that build on it: a long key is slow to look up. */
  serial: number;
  layer: HashedLayer;
  /** The `o200k_base` tokens of the same prefix in full mode, once stats have asked. */
  fullTokens: number | undefined;
}

/** Each is bounded in bytes. Every key rests on the templates' hash, so a reload need clear nothing. */
export interface Memos {
  models: LRUCache<string, Model>;
  toolSets: LRUCache<string, ToolSet>;
  inlineAgents: LRUCache<string, { agent: Agent; bytes: number }>;
  prefixes: LRUCache<string, PrefixEntry>;
  sessions: SessionMemo;
  turns: LRUCache<string, Layer>;
}

export function createMemos(): Memos {
  return {
    models: memo(2, (model) => 600 + 4 * (model.raw?.length ?? 0)),
    toolSets: memo<ToolSet>(4, bytesOf),
    inlineAgents: memo(32, ({ bytes }) => bytes),
    prefixes: memo(
      64,
      ({ layer: { text, parts, warnings } }) => bytesOfServed(text) + bytesOfLayer({ text: "", parts, warnings }),
    ),
    sessions: createSessionMemo({ ownBytes: 32 * MIB, sharedBytes: 48 * MIB }),
    turns: memo<Layer>(2, bytesOfLayer),
  };
}

function memo<V extends object>(mebibytes: number, sizeOf: (value: V) => number): LRUCache<string, V> {
  return new LRUCache({
    maxSize: mebibytes * MIB,
    sizeCalculation: (value, key) => sizeOf(value) + key.length + 100,
  });
}
