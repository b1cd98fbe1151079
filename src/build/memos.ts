/** What builds reuse. Each memo is bounded in bytes. Every key rests on the templates' hash, so a reload clears nothing. */
import { LRUCache } from "lru-cache";
import type { Warning } from "../contract/replies.ts";
import type { Agent } from "../engine/agent.ts";
import type { VisibleFiles, VisibleValues } from "../engine/context.ts";
import type { BuildRecord } from "../engine/history.ts";
import { bytesOfLayer, type Count, type HashedLayer, type Layer } from "../engine/layer.ts";
import type { Model } from "../engine/models.ts";
import { createKeyMaker } from "./memo-key.ts";
import { bytesOf } from "./sizes.ts";
import type { RunTools } from "./tools.ts";

export interface PrefixEntry {
  /** A hash of this entry's key, to stand for it in the keys that build on it. */
  id: string;
  layer: HashedLayer;
}

/** Thousands of sessions send the same project files and differ in a few lines. This is the part that they share. */
export interface FilesEntry {
  id: string;
  /** The same for the same files and skills, however they were written or ordered. */
  contentId: string;
  visible: VisibleFiles;
  warnings: Warning[];
  /** The start of the session layer. */
  layer: Layer;
  /** Its count with the blank line after it, once a reply has needed that. */
  withBlankLine: Count | undefined;
}

export interface SessionEntry {
  /** The layer's text is that of the files' entry, and then `own.text`. */
  afterFiles: boolean;
  /** Its parts, warnings and count are those of the whole layer. */
  own: Layer;
  visible: VisibleValues;
  warnings: Warning[];
  record: BuildRecord;
  outline: string;
}

export interface Memos {
  /** Makes a key of a part of a request. */
  keyOf(value: object): string;
  models: LRUCache<string, Model>;
  toolSets: LRUCache<string, RunTools>;
  inlineAgents: LRUCache<string, { agent: Agent; bytes: number }>;
  prefixes: LRUCache<string, PrefixEntry>;
  files: LRUCache<string, FilesEntry>;
  sessions: LRUCache<string, SessionEntry>;
  turns: LRUCache<string, Layer>;
  /** The tokens of a layer in full mode, in `o200k_base`, or 0 if it cannot be built. */
  fullTokens: LRUCache<string, number>;
  /** The rule that an inline agent breaks in a run, in words. Empty if it breaks none. */
  brokenRules: LRUCache<string, string>;
}

export function createMemos(): Memos {
  return {
    keyOf: createKeyMaker(),
    models: memo(2, (model) => 600 + 4 * (model.raw?.length ?? 0)),
    toolSets: memo<RunTools>(16, bytesOf),
    inlineAgents: memo(32, ({ bytes }) => bytes),
    prefixes: memo(64, ({ layer }) => bytesOfServed(layer)),
    files: memo(48, ({ layer, visible, warnings }) => bytesOfServed(layer) + bytesOf(visible) + bytesOf(warnings)),
    sessions: memo(
      32,
      ({ own, visible, warnings, outline }) => 800 + bytesOfServed(own) + bytesOf([visible, warnings, outline]),
    ),
    turns: memo<Layer>(2, bytesOfLayer),
    fullTokens: memo(4, () => 0),
    brokenRules: memo<string>(2, bytesOf),
  };
}

export function keep<V extends object>(memo: LRUCache<string, V>, key: string, value: V): V {
  memo.set(key, value);
  return value;
}

function memo<V extends object | number | string>(
  mebibytes: number,
  sizeOf: (value: V) => number,
): LRUCache<string, V> {
  return new LRUCache({
    maxSize: mebibytes * 2 ** 20,
    sizeCalculation: (value, key) => sizeOf(value) + 2 * key.length + 100,
  });
}

/** The HTTP server keeps a layer's encoded bytes for as long as the memo keeps the layer. */
function bytesOfServed(layer: Layer): number {
  return bytesOfLayer(layer) + Buffer.byteLength(layer.text);
}
