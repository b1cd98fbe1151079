/** The half of a receipt that says what the system text holds. It has hashes and sizes, and no text. */
import { hash } from "node:crypto";
import { crc32 } from "node:zlib";
import { CHANGE_CAUSES } from "../contract/codes.ts";
import type { Doc } from "../engine/files/gather.ts";
import type { BuildRecord } from "../engine/history.ts";
import type { Layer } from "../engine/layer.ts";

const ID = 6;
const MARK = ID + 10;
const RECORD_FIELDS = [...CHANGE_CAUSES, "prefixHash", "sessionHash", "toolsHash"] as const;
const RECORD_ID = 7;
const SIZE = 5;

export interface Outline {
  /** With a short hash in place of each id. */
  record: BuildRecord;
  /** By the `idMark` of each section, the mark of its id and its text. */
  sections: Map<string, string>;
  privateFiles: { id: string; mark: string; length: number }[];
}

export function shortHash(text: string, length: number): string {
  return hash("sha256", text, "base64url").slice(0, length);
}

export function idMark(id: string): string {
  return shortHash(id, ID);
}

export function markOf(id: string, text: string): string {
  return idMark(id) + shortHash(text, MARK - ID);
}

/** One mark for each section that has text, from the part at `from` on. */
export function marksOf({ text, parts }: Layer, from = 0): string {
  const included = parts.slice(from).filter(({ start, end }) => end > start);
  return included.map(({ id, start, end }) => markOf(id, text.slice(start, end))).join("");
}

export function writeOutline(record: BuildRecord, marks: string, privateFiles: readonly Doc[]): string {
  const inBase36 = (value: number, length: number): string => value.toString(36).padStart(length, "0");
  const ids = RECORD_FIELDS.map((field) => inBase36(crc32(record[field]), RECORD_ID));
  const files = privateFiles.map(({ path, content }) => markOf(path, content) + inBase36(content.length, SIZE));
  return [ids.join(""), marks, files.join("")].join(".");
}

/** Whatever the text is, this gives an outline. One that was tampered with matches nothing. */
export function readOutline(text: string): Outline {
  const [ids = "", marks = "", files = ""] = text.split(".");
  const inPieces = (whole: string, length: number): string[] => whole.match(new RegExp(`.{${length}}`, "g")) ?? [];
  const record = Object.fromEntries(
    RECORD_FIELDS.map((field, at) => [field, ids.slice(at * RECORD_ID, (at + 1) * RECORD_ID)]),
  );
  return {
    record: record as Record<(typeof RECORD_FIELDS)[number], string>,
    sections: new Map(inPieces(marks, MARK).map((mark) => [mark.slice(0, ID), mark])),
    privateFiles: inPieces(files, MARK + SIZE).map((file) => ({
      id: file.slice(0, ID),
      mark: file.slice(0, MARK),
      length: Number.parseInt(file.slice(MARK), 36),
    })),
  };
}
