/** The files of a new agent, by their path in its folder. */
import { readdirSync, readFileSync } from "node:fs";
import { join, relative } from "node:path";
import { stringify } from "yaml";
import { fault } from "../../catalog/fault.ts";
import { SHIPPED } from "../../catalog/layout.ts";
import { LIMITS } from "../../contract/limits.ts";
import { normalizeLines } from "../../engine/text.ts";
import { findNotices, type Notice } from "./notices.ts";
import { findPrivateParts } from "./private-parts.ts";
import { proposeModes } from "./propose.ts";
import { type Piece, splitPrompt } from "./split.ts";

export interface Plan {
  files: Map<string, string>;
  notices: Notice[];
}

const STARTER = join(SHIPPED, "starter");
const MOST_BLANK_LINES = 100;
const TOOLS_HINT = "# The tools to assume when a request names none.\n# tools: [read, edit, bash]\n";

function setting(comment: string, value: Record<string, unknown>): string {
  return `# ${comment}\n${stringify(value, { lineWidth: 0 })}`;
}

function settingsFile(...settings: (string | false)[]): [string, string] {
  return ["agent.yaml", [...settings, TOOLS_HINT].filter(Boolean).join("\n")];
}

/** Without this, the files and skills of a shipped agent with the same id would show through. */
function ownFilesOnly(shipped: boolean): string | false {
  return shipped && setting("Takes no files or skills from the shipped agent of this name.", { workspace: "." });
}

export function planStarter(shipped: boolean): Plan {
  const starter = readdirSync(STARTER, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name))
    .sort()
    .map((file) => [relative(STARTER, file), readFileSync(file, "utf8")] as const);
  return { files: new Map([settingsFile(ownFilesOnly(shipped)), ...starter]), notices: [] };
}

export function planWorkspace(workspace: string): Plan {
  const pointer = setting("The folder that holds the agent's files and skills. Nothing in it is edited.", {
    workspace,
  });
  return { files: new Map([settingsFile(pointer)]), notices: [] };
}

/** `omit` is the catalog's own shared sections, which `builtins: false` would leave in. */
export function planPrompt(source: { name: string; text: string }, shipped: boolean, omit: string[]): Plan {
  const whole = normalizeLines(source.text);
  const privateParts = findPrivateParts(whole);
  const isShared = (line: number): boolean => !privateParts.some((it) => line >= it.firstLine && line <= it.lastLine);
  const pieces = splitPrompt(
    whole
      .split("\n")
      .filter((_, index) => isShared(index + 1))
      .join("\n"),
  );
  if (pieces.length === 0) throw fault(source.name, 1, privateParts.length > 0 ? "has only private files" : "is empty");
  const [surplus, farApart] = [pieces[LIMITS.sections], pieces.find(({ gap }) => gap > MOST_BLANK_LINES)];
  if (surplus) throw fault(source.name, surplus.line, `would make more than ${LIMITS.sections} sections`);
  if (farApart) throw fault(source.name, farApart.line, `has more than ${MOST_BLANK_LINES} blank lines above it`);

  const settings = settingsFile(
    setting("Keeps the built-in sections out, so that full mode is the original prompt.", { builtins: false }),
    omit.length > 0 && setting("The same for this catalog's shared sections.", { omit }),
    ownFilesOnly(shipped),
  );
  // The number keeps a heading such as "Plan" from replacing the built-in section of that id.
  const digits = Math.max(2, String(pieces.length).length);
  const sections = pieces.map((piece, index) => {
    const id = `${String(index + 1).padStart(digits, "0")}-${slugOf(piece)}`;
    return [`sections/${id}.md`, sectionFile(piece, index)] as const;
  });
  const privateFiles = Map.groupBy(privateParts, ({ file }) => file)
    .entries()
    .map(([file, parts]) => [file, `${parts.map(({ text }) => text).join("\n\n")}\n`] as const);
  const moved = privateParts.map(({ file, firstLine, lastLine }): Notice => {
    return { kind: "private", line: firstLine, text: `down to line ${lastLine}, now in ${file}` };
  });
  return {
    files: new Map([settings, ...sections, ...privateFiles]),
    notices: [...moved, ...findNotices(whole).filter(({ line }) => isShared(line))],
  };
}

function slugOf({ kind, headings }: Piece): string {
  const words = (headings.at(-1) ?? "").toLowerCase().match(/[\p{L}\p{N}][\p{L}\p{M}\p{N}]*/gu) ?? [];
  const slug = [...words.join("-").normalize()].slice(0, 40).join("").replace(/-$/, "");
  return kind === "part" && slug ? slug : kind;
}

function sectionFile(piece: Piece, index: number): string {
  const { modes, keep, why } = proposeModes(piece);
  const lines = [
    "---",
    `# ${why}`,
    `modes: [${modes.join(", ")}]`,
    // A child's role (20) follows the opening, and `plan` (9000) stays last.
    `order: ${piece.kind === "opening" || piece.kind === "front-matter" ? 10 + index : 100 + 10 * index}`,
    keep !== "normal" && `keep: ${keep}`,
    piece.gap !== 1 && `gap: ${piece.gap}`,
    "literal: true",
    "---",
    piece.text,
  ];
  return `${lines.filter(Boolean).join("\n")}\n`;
}
