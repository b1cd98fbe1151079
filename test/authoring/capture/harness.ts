import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { execa } from "execa";
import { onTestFinished } from "vitest";
import { capture } from "../../../src/authoring/capture/index.ts";

export const fixture = (name) => join(import.meta.dirname, "fixtures", name);
export const FAKE_AGENT = fixture("fake-agent.mjs");

export function scratchFolder() {
  const folder = mkdtempSync(join(tmpdir(), "capture-test-"));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** Captures into a new folder. `read` and `manifest` are of the first run. */
export async function captured(command, options = {}) {
  const out = join(scratchFolder(), "out");
  const defaults = { models: [], timeoutMs: 30_000, signal: new AbortController().signal };
  const summary = await capture({ ...defaults, command, out, ...options });
  const read = (name) => readFileSync(join(out, summary.runs[0].folder, name), "utf8");
  return { out, summary, read, manifest: JSON.parse(read("manifest.json")) };
}

/** A process that has ended may stay listed, as a zombie, until it is reaped. */
export async function stillRunning(pids) {
  const { stdout } = await execa("ps", ["-o", "stat=", "-p", pids.join()], { reject: false, lines: true });
  return stdout.filter((state) => !state.trim().startsWith("Z")).length;
}
