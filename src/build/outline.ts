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
const RECORD_ID = 8;
const SIZE = 5;

export interface Outline {
  /** With a short hash in place of each id. */
  record: BuildRecord;
  /** By the `idMark` of each section, the mark of its id and its text. */
  sections: Map<string, string>;
  privateFiles: { id: string; mark: string; length: number }[];
}

function shortHash(text: string, length: number): string {
  return hash("sha256", text, "base64url").slice(0, length);
}

export function idMark(id: string): string {
  return shortHash(id, ID);
}

export function markOf(id: string, text: string): string {
  return idMark(id) + shortHash(text, MARK - ID);
}

/** One mark for each section that has text. With `before`, for those of a layer that was joined to it. */
export function marksOf({ text, parts }: Layer, before?: Layer): string {
  const offset = before?.text.length ?? 0;
  const included = parts.slice(before?.parts.length).filter(({ start, end }) => end > start);
  return included.map(({ id, start, end }) => markOf(id, text.slice(start - offset, end - offset))).join("");
}

export function writeOutline(record: BuildRecord, marks: string, privateFiles: readonly Doc[]): string {
  const ids = Buffer.allocUnsafe(4 * RECORD_FIELDS.length);
  for (const [at, field] of RECORD_FIELDS.entries()) ids.writeUInt32BE(crc32(record[field]), 4 * at);
  const files = privateFiles.map(
    ({ path, content }) => markOf(path, content) + content.length.toString(36).padStart(SIZE, "0"),
  );
  return [ids.toString("hex"), marks, files.join("")].join(".");
}

function inPieces(whole: string, length: number): string[] {
  const pieces: string[] = [];
  for (let end = length; end <= whole.length; end += length) pieces.push(whole.slice(end - length, end));
  return pieces;
}

/** Whatever the text is, this gives an outline. One that was tampered with matches nothing. */
export function readOutline(text: string): Outline {
  const [ids = "", marks = "", files = ""] = text.split(".");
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
