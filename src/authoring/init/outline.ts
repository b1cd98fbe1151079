/** Where a long prompt has its Markdown headings and XML tags. Lines are counted from 0. */
import { splitBlocks } from "../../engine/files/markdown.ts";
import { finish } from "../../engine/work.ts";

export interface Heading {
  title: string;
  level: number;
  line: number;
  /** Another heading follows it, with no text between them. */
  bare: boolean;
}

/** It opens at the start of a line, and closes at the end of one. */
export interface Tag {
  name: string;
  /** Its `name`, `path` or the like. */
  label: string | undefined;
  line: number;
  lastLine: number;
}

export interface Outline {
  headings: Heading[];
  /** By their first line. */
  tags: Tag[];
  /** The lines that are neither headings nor code. */
  prose: { line: number; text: string }[];
}

const OPENING_TAG = /^\s*<([\p{L}_][\p{L}\p{N}_.:-]{0,80})(\s[^<>]{0,500})?(?<!\/)>/u;
const CLOSING_TAG = /<\/([^\s<>]{1,81})>$/;
const LABEL = /\b(?:name|path|file|src|title|id|type)=["']([^"']+)/;
const HTML = /^(?:a|b|i|p|br|div|span|details|summary|table|t[rdh]|[uo]l|li|h\d|pre|code)$/i;
const DEEPEST_TAG = 20;

/** Takes text with normalised line ends. */
export function outlineOf(text: string): Outline {
  const outline: Outline = { headings: [], tags: [], prose: [] };
  let line = 0;
  for (const block of finish(splitBlocks(text))) {
    const lines = block.text.split("\n");
    const last = outline.headings.at(-1);
    if (block.kind === "heading") outline.headings.push({ title: block.title, level: block.level, line, bare: true });
    else if (last && block.text.trim()) last.bare = false;
    if (block.kind === "prose")
      for (const [at, text] of lines.entries()) if (text) outline.prose.push({ line: line + at, text });
    line += lines.length - 1;
  }

  const open: Omit<Tag, "lastLine">[] = [];
  for (const { line, text } of outline.prose) {
    const [, name, attributes = ""] = OPENING_TAG.exec(text) ?? [];
    if (name && !HTML.test(name)) open.push({ name, label: LABEL.exec(attributes)?.[1], line });
    // Text may name a tag, as in "<answer> holds your reply", and never close it.
    if (open.length > DEEPEST_TAG) open.shift();
    const closed = CLOSING_TAG.exec(text.slice(-100))?.[1];
    const at = open.findLastIndex((tag) => tag.name === closed);
    const [tag] = at === -1 ? [] : open.splice(at);
    if (tag) outline.tags.push({ ...tag, lastLine: line });
  }
  outline.tags.sort((a, b) => a.line - b.line);
  return outline;
}
