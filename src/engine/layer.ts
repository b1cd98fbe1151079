import type { SectionReason } from "../contract/codes.ts";
import type { Warning } from "../contract/replies.ts";
import { closedBy, type Run, renderSection, type Scope, type Section } from "./sections.ts";
import { detach } from "./text.ts";
import type { Work } from "./work.ts";

/** Tokens of `o200k_base`, before any model's factor. */
export interface Count {
  tokens: number;
  exact: boolean;
}

/** A stretch of a layer's text that a memo keeps. */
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
  /** `marksOf` it, once a receipt has needed them. */
  marks?: string;
  /** `text` in order, where memos keep it in more than one piece. */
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

export function* draftSections(sections: readonly Section[], run: Run, scope: Scope): Work<Draft[]> {
  const drafts: Draft[] = [];
  for (const section of sections) {
    const closed = closedBy(section, run);
    const text = closed ? "" : renderSection(section, run, scope);
    drafts.push({ section, reason: closed ?? (text ? "included" : "empty"), text });
    if (text.length > 4096) yield;
  }
  return drafts;
}

/** `before` is the start of the layer, where that is joined already. It is then in the parts, and not in the text. */
export function joinDrafts(drafts: readonly Draft[], before?: Layer): Layer {
  const offset = before?.text.length ?? 0;
  let text = "";
  const parts = drafts.map(({ section, reason, text: own }) => {
    if (own && offset + text.length > 0) text += "\n".repeat(section.gap + 1);
    const start = offset + text.length;
    text += own;
    return { id: section.id, reason, start, end: start + own.length };
  });
  // A layer of one section would be a slice of whatever that section was trimmed from.
  return { text: detach(text), parts: before ? before.parts.concat(parts) : parts, warnings: [], count: undefined };
}

/** Without its pieces, for a store to keep. */
export function plainLayer({ hash, text, parts, warnings, count }: HashedLayer): HashedLayer {
  return { hash, text, parts, warnings, count };
}

/** About the memory that a layer holds. One curly quote makes a string take two bytes a character. */
export function bytesOfLayer({ text, parts, warnings }: Layer): number {
  return 2 * text.length + 64 * parts.length + warnings.reduce((sum, it) => sum + 100 + 2 * it.message.length, 200);
}
