/**
 * The front matter of skills and rule files. It is often not YAML (`description: Best for: logs`, `globs: *.ts`), and
 * the tools that it was written for read it all the same. So each field is read by itself, and no other can break it.
 */
import { parseDocument } from "yaml";
import { oneLine } from "../text.ts";
import { splitFrontMatter } from "./markdown.ts";

/** Far above any real file's, and small enough that the YAML parser, which cannot pause, is quick. */
export const LONGEST_FRONT_MATTER = 32 * 1024;

/** Each field's value as it is written, by its key in lower case and with `-` for `_`. */
export type Fields = ReadonlyMap<string, string>;

/** A key at the margin. The colon of an address that a description wraps onto is not one. */
const KEY = /^["']?([\p{L}\d_.$-]+)["']?\s*:(?!\/\/)/u;

export function readFields(frontMatter: string): Fields {
  const lines = new Map<string, string[]>();
  const keyOf = (written: string): string => written.toLowerCase().replaceAll("_", "-");
  let open: string[] = [];
  for (const line of frontMatter.split("\n")) {
    const [start, key] = KEY.exec(line) ?? [];
    if (start && key) {
      open = [line.slice(start.length)];
      lines.set(keyOf(key), open);
    } else if (!line.startsWith("#")) open.push(line);
  }
  const fields = new Map([...lines].map(([key, value]) => [key, value.join("\n")]));
  // No key is at the margin where the whole block is indented or in braces.
  if (fields.size === 0 || frontMatter.startsWith("{"))
    for (const [key, value] of Object.entries(Object(parseYaml(frontMatter))))
      fields.set(keyOf(key), JSON.stringify(value));
  return fields;
}

function parseYaml(text: string): unknown {
  const document = parseDocument(text, { logLevel: "error", prettyErrors: false, uniqueKeys: false });
  try {
    // The round trip refuses an alias that holds itself.
    return document.errors.length === 0 ? JSON.parse(JSON.stringify(document.toJS())) : undefined;
  } catch {
    return undefined;
  }
}

/** A field as YAML reads it, or undefined if it is absent or broken. */
export function dataOf(fields: Fields, key: string): unknown {
  const written = fields.get(key);
  return written && Object(parseYaml(`value: ${written.replaceAll("\n", "\n ")}`)).value;
}

/** A field as text. A plain value is taken whole, where YAML would end it at ` #`. */
export function textOf(fields: Fields, key: string): string {
  const written = (fields.get(key) ?? "").trim();
  if (!/^["'|>]/.test(written)) return written;
  const value = dataOf(fields, key);
  return typeof value === "string" ? value : written.replace(/^[|>][+-]?\n/, "").replace(/^(["'])(.*)\1$/s, "$2");
}

/** A field of one word or name. Whatever follows it, on its line or below, is a comment or another field. */
export function wordOf(fields: Fields, key: string): string {
  return oneLine(textOf(fields, key).replace(/(?:(?:^|\s)#|\n).*/s, ""));
}

/** When a rule applies, if not always. With neither globs nor a description, it applies when someone asks for it. */
export interface RuleScope {
  /** As in `src/*.ts, test/**`. */
  globs: string | null;
  description: string | null;
}

const GLOB_KEYS = ["paths", "globs", "applyto", "filematchpattern"];

/** From the fields of Claude Code, Cursor, Copilot, Cline, Windsurf and Kiro. Undefined for a rule that always applies. */
export function scopeOf(path: string, text: string): RuleScope | undefined {
  const { frontMatter } = splitFrontMatter(text);
  if (!frontMatter || frontMatter.length > LONGEST_FRONT_MATTER) return undefined;
  const fields = readFields(frontMatter);
  const trigger = ["alwaysapply", "trigger", "inclusion"].map((key) => wordOf(fields, key).toLowerCase()).find(Boolean);
  const globs = GLOB_KEYS.flatMap((key) => globsIn(fields.get(key) ?? ""));
  if (/^(?:true|always)/.test(trigger ?? "") || globs.some((glob) => /^\*\*?(?:\/\*)?$/.test(glob))) return undefined;
  const description = oneLine(textOf(fields, "description")) || null;
  const isOnRequest =
    /^(?:false|manual|model|auto)/.test(trigger ?? "") || (description && /\.(?:mdc|instructions\.md)$/i.test(path));
  return globs.length > 0 || isOnRequest ? { globs: globs.join(", ") || null, description } : undefined;
}

/** Takes a list in either YAML form, or one line with commas. */
function globsIn(written: string): string[] {
  const items = written
    .trim()
    .replace(/(?:^|\s)#.*/g, "")
    .replace(/^\[(.*)\]$/s, "$1")
    .split(/\n|,(?![^{},]{0,40}(?:,[^{},]{0,40}){0,20}\})/);
  return items
    .map((item) => item.trim().replace(/^- +/, "").replace(/["']/g, ""))
    .filter((item) => item && item !== "null");
}

/** Fields that describe a file or tell a tool how to load it. They say nothing to the model. */
const METADATA = new RegExp(
  `^(?:${[
    "title|name|summary|description|read-when|tags|keywords|aliases|category|type|id|slug|layout|sidebar-.*",
    "authors?|owner|licen[cs]e|version|status|date|created|(?:last-?)?(?:updated|modified)|x-.*|metadata",
    "model|tools|paths|globs|applyto|alwaysapply|trigger|inclusion|excludeagent",
  ].join("|")})$`,
);
/** A line at the margin that is no key, comment, list item or bracket. `date created:` is a key of two words. */
const PROSE_LINE = /(?:^|\n)(?![\s#{}[\]]|-(?:\s|$)|["']?[\p{L}\d_.$-]{1,40}["']? ?:|(?:date|last) \w{1,20}:|$)/iu;

/**
 * Drops front matter that only describes the file. It stays if it says when a rule applies, or has anything unknown:
 * `Important: never refund over 250.` between two lines of dashes is valid YAML.
 */
export function withoutMetadata(path: string, text: string): string {
  const { frontMatter, body } = splitFrontMatter(text);
  if (frontMatter === undefined || frontMatter.length > LONGEST_FRONT_MATTER) return text;
  if (PROSE_LINE.test(frontMatter) || scopeOf(path, text)) return text;
  const keys = [...readFields(frontMatter).keys()];
  return keys.every((key) => METADATA.test(key)) ? body : text;
}
