import type { SectionReason } from "../contract/codes.ts";
import type { Warning } from "../contract/replies.ts";
import { closedBy, renderSection, type Scope, type Section, type Situation } from "./sections.ts";
import type { Work } from "./work.ts";

/** Tokens of `o200k_base`, before any model's factor. */
export interface Count {
  tokens: number;
  exact: boolean;
}

export interface Piece {
  text: string;
}

/** One of a prompt's three texts. */
export interface Layer {
  text: string;
  /** Every section of the layer, in order, with where it lies in `text`. */
  parts: { id: string; reason: SectionReason; start: number; end: number }[];
  warnings: Warning[];
  /** Known once a budget or a reply has needed it. */
  count: Count | undefined;
  /** `text` in order, where a memo keeps it in pieces that layers share. */
  pieces?: readonly Piece[];
}

export interface HashedLayer extends Layer {
  hash: string;
}

/** A section on its way into a layer. */
export interface Draft {
  section: Section;
  reason: SectionReason;
  text: string;
}

export function* draftSections(sections: readonly Section[], situation: Situation, scope: Scope): Work<Draft[]> {
  const drafts: Draft[] = [];
  for (const section of sections) {
    const closed = closedBy(section, situation);
    const text = closed ? "" : renderSection(section, situation, scope);
    drafts.push({ section, reason: closed ?? (text ? "included" : "empty"), text });
    if (text.length > 4096) yield;
  }
  return drafts;
}

export function joinDrafts(drafts: readonly Draft[]): Layer {
  let text = "";
  const parts = drafts.map(({ section, reason, text: own }) => {
    if (text && own) text += "\n".repeat(section.gap + 1);
    const start = text.length;
    text += own;
    return { id: section.id, reason, start, end: text.length };
  });
  return { text, parts, warnings: [], count: undefined };
}

/** As plain data, for a store to keep. */
export function plainLayer({ hash, text, parts, warnings, count }: HashedLayer): HashedLayer {
  return { hash, text, parts, warnings, count };
}

/** About the memory that a layer holds. */
export function bytesOfLayer({ text, parts, warnings }: Pick<Layer, "text" | "parts" | "warnings">): number {
  return (
    Buffer.byteLength(text) + 64 * parts.length + warnings.reduce((sum, it) => sum + 100 + 2 * it.message.length, 200)
  );
}
