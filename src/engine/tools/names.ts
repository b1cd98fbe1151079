/** What a tool's name suggests. */
import leven from "leven";
import { CAPABILITIES, type Capability } from "../../contract/codes.ts";
import { quote } from "../../contract/error.ts";
import type { Warning } from "../../contract/replies.ts";
import type { OfferedTool } from "./offered.ts";

/** Lower-cased tool name to capability. Where several tools give one capability, prompts name the lowest `rank`. */
export type ToolTable = ReadonlyMap<string, { name: string; capability: Capability; rank: number }>;

/** Gemini's hosted tools, by the names that other providers have for them. */
const HOSTED = new Map([
  ["googlesearch", "web_search"],
  ["googlesearchretrieval", "web_search"],
  ["enterprisewebsearch", "web_search"],
  ["urlcontext", "web_fetch"],
]);
const DATE = /[_-]\d{4}[_-]?\d\d[_-]?\d\d$/;

/** The names to look a tool up by, in lower case and without a version's date. Its type says more than its name. */
export function namesOf({ name, type }: OfferedTool): string[] {
  return (type ? [type, name] : [name]).flatMap((written) => {
    const undated = written.toLowerCase().replace(DATE, "");
    return [written.toLowerCase(), undated, HOSTED.get(undated.replaceAll("_", "")) ?? undated];
  });
}

/**
 * What may be left of a name without its server's prefix: `write_file` of `mcp__fs__write_file`, `fs.write_file` or
 * `fs_write_file`. One word after a plain underscore is too little to go by: `create_task` is no `task`.
 */
export function withoutPrefix(name: string): string[] {
  const lower = name.toLowerCase();
  const afterServer = /^mcp[_-][^_-]+[_-](.+)/.exec(lower)?.[1] ?? lower;
  const last = lower.split(/__|[./:]/).at(-1) ?? lower;
  const words = last.split(/(?<=[_-])/);
  return [afterServer, last, ...[2, 3, 4, 5].map((count) => words.slice(-count).join(""))];
}

/** More entries than this are not compared with every tool. */
const MOST_CHECKED = 20;

/**
 * Entries of a setting that match nothing and look like mistakes. Any other may name a tool that this run does not have,
 * which is no fault.
 */
export function mistakenNames(
  setting: string,
  entries: readonly string[],
  offered: readonly OfferedTool[],
  table: ToolTable,
): Warning[] {
  if (entries.length === 0) return [];
  const names = offered.flatMap((tool) => [tool, ...(tool.members ?? [])]).map(({ name }) => name.toLowerCase());
  const known = [...CAPABILITIES, ...table.keys(), ...names];
  const matched = new Set([...known, ...offered.flatMap(namesOf), ...names.flatMap(withoutPrefix)]);
  const unmatched = entries.filter((entry) => !matched.has(entry.toLowerCase())).slice(0, MOST_CHECKED);

  return unmatched.flatMap((entry): Warning[] => {
    const lower = entry.toLowerCase();
    const isNear = (name: string): boolean => leven(lower, name, { maxDistance: 2 }) < 2;
    const isOtherForm = (name: string): boolean => lower.startsWith(name.slice(0, 7)) && /^[a-z]+$/.test(lower);
    const meant = known.find(isNear) ?? CAPABILITIES.find((it) => isOtherForm(it) || sameLetters(it, lower));
    const isNoName = /[\s*|]/.test(entry);
    const hint = meant ? `Did you mean ${quote(meant)}?` : isNoName && "Give one whole name an entry.";
    const message = `${setting}: ${quote(entry)} matches no tool and no capability. ${hint}`;
    return hint ? [{ code: "tool-unknown", message }] : [];
  });
}

function sameLetters(a: string, b: string): boolean {
  return a.length === b.length && [...a].sort().join() === [...b].sort().join();
}
