import { normalize } from "node:path/posix";
import { byCodePoint, oneLine } from "../text.ts";

/** Where a file's text goes. */
export type Slot = "persona" | "instructions" | "team" | "heartbeat" | "private" | "project";

/** In the order in which files of one folder are read to the model. */
const KNOWN_FILES = new Map<string, Slot>([
  ["identity.md", "persona"],
  ["soul.md", "persona"],
  ["agents.override.md", "instructions"],
  ["agents.md", "instructions"],
  ["claude.md", "instructions"],
  ["agent.md", "instructions"],
  ["gemini.md", "instructions"],
  ["qwen.md", "instructions"],
  ["tools.md", "instructions"],
  ["team.md", "team"],
  ["heartbeat.md", "heartbeat"],
  ["user.md", "private"],
  ["memory.md", "private"],
  ["claude.local.md", "private"],
]);
const RANK = new Map([...KNOWN_FILES.keys()].map((name, rank) => [name, rank]));

/** Where the coding tools keep a project's instructions, from the folder that those apply to. */
const INSTRUCTION_FILES = [
  String.raw`(?:agents|agents\.override|agent|claude|gemini|qwen)\.md`,
  String.raw`\.(?:(?:cursor|cline|windsurf|roo)?rules|goosehints)`,
  String.raw`\.(?:claude/claude|gemini/gemini|github/copilot-instructions|junie/guidelines)\.md`,
  String.raw`\.(?:agents?|aiassistant|amazonq|augment|claude|continue|cursor|kilocode|roo|trae|windsurf)/rules/.+\.(?:mdc?|txt)`,
  String.raw`\.clinerules/(?!workflows/|hooks/|skills/).+\.(?:md|txt)`,
  String.raw`\.github/instructions/.+\.md`,
  String.raw`\.kiro/steering/.+\.md`,
];
const INSTRUCTION_FILE = new RegExp(`(?<=^|/)(?:${INSTRUCTION_FILES.join("|")})$`, "i");

/** The folder that a coding tool's instruction file applies to: empty, or ending in a slash. Undefined for other files. */
export function folderRuledBy(path: string): string | undefined {
  const start = path.search(INSTRUCTION_FILE);
  return start === -1 ? undefined : path.slice(0, start);
}

export function cleanPath(path: string): string {
  return normalize(oneLine(path).replaceAll("\\", "/"));
}

export function baseName(path: string): string {
  return path.slice(path.lastIndexOf("/") + 1).toLowerCase();
}

/** Of a clean path. `../AGENTS.md` is broader than `AGENTS.md`, and so is less deep. */
export function depthOf(path: string): number {
  return path.split("/").reduce((depth, name) => depth + (name === ".." ? -1 : 1), 0);
}

export function isWithin(path: string, folder: string): boolean {
  return folder === "." || folder === "/" || path.startsWith(`${folder}/`);
}

/** A skill that is called `memory` is about memory, and is none. */
export function isPrivatePath(path: string): boolean {
  if (KNOWN_FILES.get(baseName(path)) === "private") return true;
  const skills = baseName(path) === "skill.md" ? path.search(/(?<=^|\/)skills\//i) : -1;
  return /(?:^|\/)memory\//i.test(skills === -1 ? path : path.slice(0, skills));
}

/** Of what is under `memory/`, an agent's prompt takes only `USER.md` and `MEMORY.md`: daily notes would never stop growing. */
export function agentSlot(path: string): Slot | undefined {
  const slot = KNOWN_FILES.get(baseName(path));
  if (isPrivatePath(path)) return slot === "private" ? slot : undefined;
  return folderRuledBy(path) === undefined ? slot : "instructions";
}

/** In a folder, only the name in capitals is a checklist: `docs/heartbeat.md` is about a project's own heartbeats. */
export function contextSlot(path: string): Slot {
  if (isPrivatePath(path)) return "private";
  return path.toLowerCase() === "heartbeat.md" || path.endsWith("/HEARTBEAT.md") ? "heartbeat" : "project";
}

/** Sorts the broadest first, so that the most specific rule is the last that the model reads. */
export function broadestFirst<T extends { path: string }>(files: readonly T[]): T[] {
  return files
    .map((file) => ({
      file,
      depth: depthOf(file.path),
      folder: file.path.slice(0, file.path.lastIndexOf("/") + 1),
      rank: RANK.get(baseName(file.path)) ?? RANK.size,
    }))
    .sort(
      (a, b) =>
        a.depth - b.depth ||
        byCodePoint(a.folder, b.folder) ||
        a.rank - b.rank ||
        byCodePoint(a.file.path, b.file.path),
    )
    .map(({ file }) => file);
}
