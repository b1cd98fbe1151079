/**
 * The instruction files that coding tools keep beside `AGENTS.md` and `CLAUDE.md`. One that always applies goes into
 * the prompt. For one that applies to some files, folders or subjects, the prompt says where it is and when to read it.
 */
import type { Warning } from "../../contract/replies.ts";
import { scopeOf } from "../../engine/files/front-matter.ts";
import { baseName, broadestFirst, folderRuledBy, isPrivatePath } from "../../engine/files/paths.ts";
import type { ScopedFile } from "../../engine/files/scoped-rules.ts";
import { normalizeLines, oneLine } from "../../engine/text.ts";
import { fileWarning } from "../../engine/warnings.ts";
import type { Work } from "../../engine/work.ts";
import { type Footprint, look, readText } from "../disk.ts";
import { faultsOf } from "../fault.ts";
import type { Confine } from "./confine.ts";

export interface FoundRule {
  path: string;
  file: string;
  /** As the model is told it. */
  location: string;
}

export interface SortedRules {
  always: FoundRule[];
  scoped: (FoundRule & ScopedFile)[];
  warnings: Warning[];
}

const MOST_SCOPED_RULES = 200;

/** Any coding tool's instruction file but the main ones, without which an agent must not be served. */
export function isRuleFile(path: string): boolean {
  return folderRuledBy(path) !== undefined && !/^(?:agents|agents\.override|claude|\.claude\/claude)\.md$/i.test(path);
}

/** A rule file that cannot be read costs only itself. */
export function* sortRules(footprint: Footprint, found: readonly FoundRule[], confine: Confine): Work<SortedRules> {
  const sorted: SortedRules = { always: [], scoped: [], warnings: [] };
  const texts = new Map<string, string>();
  for (const it of broadestFirst(found)) {
    yield;
    const { path, file, location } = it;
    const warn = (code: Warning["code"], why: string): void => void sorted.warnings.push(fileWarning(code, path, why));
    const folder = folderRuledBy(path) ?? "";
    const refused = look(footprint, file) ? confine(file, path) : "leads nowhere";
    if (refused) {
      warn("link-not-followed", refused);
      continue;
    }
    let text: string;
    try {
      text = normalizeLines(readText(footprint, file)).trim();
    } catch (error) {
      warn("file-unreadable", `is left out: it ${faultsOf(error)[0]?.message}`);
      continue;
    }
    const scope = scopeOf(path, text);
    const twin = texts.getOrInsert(`${folder}\n${text}`, path);
    const override = sorted.scoped.some(
      (other) => other.path.toLowerCase() === `${folder.toLowerCase()}agents.override.md`,
    );
    if (!folder && !scope && isPrivatePath(path))
      warn(
        "private-withheld",
        "is named like private notes, so only the owner's own chats get it; if it holds rules, rename it",
      );
    if (!folder && !scope) sorted.always.push(it);
    else if (!text) warn("file-unused", "is empty");
    else if (twin !== path) warn("file-duplicate", `has the same text as ${twin}, and is left out`);
    else if (/^@(?:\.\/)?agents\.md$/i.test(text)) warn("file-duplicate", "only imports the AGENTS.md beside it");
    else if (override && baseName(path) === "agents.md") warn("file-overridden", "gives way to AGENTS.override.md");
    else if (sorted.scoped.length === MOST_SCOPED_RULES)
      warn(
        "file-unused",
        `comes after ${MOST_SCOPED_RULES} other scoped rules; send it in context.files where it applies`,
      );
    else {
      const rule = { location: oneLine(location), folder: oneLine(folder) || null, onRequest: scope !== undefined };
      sorted.scoped.push({ ...it, text, rule: { globs: null, description: null, ...scope, ...rule } });
    }
  }
  return sorted;
}
