import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { prose } from "./corpus.ts";

export const TOOLS = [
  "Read",
  "Edit",
  "Write",
  "Bash",
  "Grep",
  "Glob",
  "WebSearch",
  "WebFetch",
  "Agent",
  "AskUserQuestion",
];
export const MODEL = "claude-opus-5-5";
/** What the built-in sections come to with those tools and that model. */
const BUILT_IN_BYTES = 5550;

/** A folder that is removed when the benchmark ends. */
export function scratch(files: Record<string, string | Uint8Array> = {}): string {
  const folder = mkdtempSync(join(tmpdir(), "promptgate-bench-"));
  process.setMaxListeners(0).on("exit", () => rmSync(folder, { recursive: true, force: true }));
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), content);
  }
  return folder;
}

/** A catalog whose agent `kb20` has a full prompt of about 20 KB, and so on. */
export function sizedCatalog(...kilobytes: number[]): string {
  return scratch(
    Object.fromEntries(kilobytes.map((kb) => [`agents/kb${kb}/AGENTS.md`, prose(kb * 1024 - BUILT_IN_BYTES)])),
  );
}
