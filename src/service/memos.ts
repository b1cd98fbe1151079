import { LRUCache } from "lru-cache";
import type { Agent } from "../engine/agent.ts";
import type { Admitted } from "../engine/context.ts";
import { bytesOfLayer, type HashedLayer, type Layer } from "../engine/layer.ts";
import type { Model } from "../engine/models.ts";
import type { ToolSet } from "../engine/tools.ts";

export interface PrefixEntry {
  /** Stands for this entry's key in the keys that build on it: hashing long keys was a tenth of a warm build. */
  serial: number;
  layer: HashedLayer;
  /** The `o200k_base` tokens of the same prefix in full mode, once stats have asked. */
  fullTokens: number | undefined;
}

export interface SessionEntry {
  serial: number;
  layer: HashedLayer;
  /** What the turn is rendered from. */
  matter: Admitted;
}

/** Each is bounded in bytes. Every key rests on the templates' hash, so a reload need clear nothing. */
export interface Memos {
  models: LRUCache<string, Model>;
  toolSets: LRUCache<string, ToolSet>;
  inlineAgents: LRUCache<string, { agent: Agent; bytes: number }>;
  prefixes: LRUCache<string, PrefixEntry>;
  sessions: LRUCache<string, SessionEntry>;
  turns: LRUCache<string, Layer>;
}

export function createMemos(): Memos {
  // A layer counts twice: for its text, and for the encoded bytes that the HTTP side keeps beside it.
  return {
    models: memo(2, (model) => 600 + 4 * (model.raw?.length ?? 0)),
    toolSets: memo<ToolSet>(8, bytesOf),
    inlineAgents: memo(48, ({ bytes }) => bytes),
    prefixes: memo(64, ({ layer }) => 2 * bytesOfLayer(layer)),
    sessions: memo(128, ({ layer, matter }) => 2 * bytesOfLayer(layer) + bytesOf(matter)),
    turns: memo(2, bytesOfLayer),
  };
}

function memo<V extends object>(mebibytes: number, sizeOf: (value: V) => number): LRUCache<string, V> {
  return new LRUCache({
    maxSize: mebibytes * 2 ** 20,
    sizeCalculation: (value, key) => sizeOf(value) + key.length + 100,
  });
}

/** About the memory that plain data holds. */
export function bytesOf(value: unknown): number {
  if (typeof value === "string") return 24 + Buffer.byteLength(value);
  if (typeof value !== "object" || value === null) return 8;
  return Object.values(value).reduce<number>((sum, item) => sum + bytesOf(item), 32);
}
