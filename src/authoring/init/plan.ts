/** The files of a new agent, by their path in its folder. */
import { readdirSync, readFileSync } from "node:fs";
import { join, relative } from "node:path";
import { Document, visit } from "yaml";
import { fault } from "../../catalog/fault.ts";
import { SHIPPED } from "../../catalog/layout.ts";
import { LIMITS } from "../../contract/limits.ts";
import { withoutComments } from "../../engine/files/markdown.ts";
import type { Templates } from "../../engine/templates.ts";
import { normalizeLines } from "../../engine/text.ts";
import { finish } from "../../engine/work.ts";
import { commentNotices, findNotices, type Notice } from "./notices.ts";
import { findPrivateParts } from "./private-parts.ts";
import { sectionFiles } from "./sections.ts";
import { splitPrompt } from "./split.ts";

export interface Plan {
  files: Map<string, string>;
  notices: Notice[];
}

const STARTER = join(SHIPPED, "starter");
const MOST_BLANK_LINES = 100;
const TOOLS_HINT = "# The tools to assume when a request names none.\n# tools: [read, edit, bash]\n";

export function setting(comment: string, value: Record<string, unknown>): string {
  const document = new Document(value);
  visit(document, {
    Seq(_key, list) {
      list.flow = true;
    },
  });
  return `# ${comment}\n${document.toString({ lineWidth: 0, flowCollectionPadding: false })}`;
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

export function planPrompt(source: { name: string; text: string }, shipped: boolean, shared: Templates): Plan {
  const whole = normalizeLines(source.text);
  const privateParts = findPrivateParts(whole);
  const isShared = (line: number): boolean => !privateParts.some((it) => line >= it.firstLine && line <= it.lastLine);
  const sharedLines = whole.split("\n").filter((_, index) => isShared(index + 1));
  const { pieces, introduction } = splitPrompt(finish(withoutComments(sharedLines.join("\n"))), shared.cues);
  if (pieces.length === 0) throw fault(source.name, 1, privateParts.length > 0 ? "has only private files" : "is empty");
  const [surplus, farApart] = [pieces[LIMITS.sections], pieces.find(({ gap }) => gap > MOST_BLANK_LINES)];
  if (surplus) throw fault(source.name, surplus.line, `would make more than ${LIMITS.sections} sections`);
  if (farApart) throw fault(source.name, farApart.line, `has more than ${MOST_BLANK_LINES} blank lines above it`);

  // `builtins: false` would leave the catalog's own shared sections in.
  const omit = shared.sections.flatMap(({ id, builtin }) => (builtin ? [] : id));
  const settings = settingsFile(
    setting("Keeps the built-in sections out, so that full mode is the original prompt.", { builtins: false }),
    omit.length > 0 && setting("The same for this catalog's shared sections.", { omit }),
    ownFilesOnly(shipped),
  );
  const privateFiles = Map.groupBy(privateParts, ({ file }) => file)
    .entries()
    .map(([file, parts]) => [file, `${parts.map(({ text }) => text).join("\n\n")}\n`] as const);
  const moved = privateParts.map(({ file, firstLine, lastLine }): Notice => {
    return { kind: "private", line: firstLine, text: `down to line ${lastLine}, now in ${file}` };
  });
  return {
    files: new Map([settings, ...sectionFiles(pieces, introduction, shared.cues), ...privateFiles]),
    notices: [...moved, ...[...commentNotices(whole), ...findNotices(whole)].filter(({ line }) => isShared(line))],
  };
}
