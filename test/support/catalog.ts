import { mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { onTestFinished } from "vitest";
import { createPromptgate, type PromptgateOptions } from "../../src/service/index.ts";

/** Contents by path. `{ link }` makes a symbolic link. */
export type Files = Record<string, string | Uint8Array | { link: string }>;

export function writeFiles(folder: string, files: Files) {
  for (const [path, content] of Object.entries(files)) {
    const file = join(folder, path);
    mkdirSync(dirname(file), { recursive: true });
    if (typeof content === "object" && "link" in content) symlinkSync(content.link, file);
    else writeFileSync(file, content);
  }
}

/** A folder that lasts as long as the test. */
export function tempFolder(files: Files = {}) {
  const folder = mkdtempSync(join(tmpdir(), "promptgate-"));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  writeFiles(folder, files);
  return folder;
}

/** Checking the rules, and making room for 100,000 pins, would take most of a test's time. */
export const QUICK = { rules: false, maxPins: 5000 };

/** A receipt has the time in it, so two replies are equal only at the same time. */
export const STOPPED_CLOCK = { clock: () => 0 };

/** The library over the shipped catalog, with `files` laid over it. Rules are checked only where a test asks. */
export async function openGate(files?: Files, options: PromptgateOptions = {}) {
  const gate = await createPromptgate({ templates: files && tempFolder(files), ...QUICK, ...options });
  onTestFinished(() => gate.close());
  return gate;
}
