import { basename } from "node:path";
import type { Sandbox } from "./sandbox.ts";

const UUID = /[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}/gi;
/** Claude Code gives its plan file a name of random words. */
const PLAN_NAME = /(?<=<home>\/\.claude\/plans\/)[\w-]+/g;

/** Replaces what is new in each run with a fixed mark, so that equal prompts compare equal. */
export function normalise(text: string, { root, home, workspace, tmp, mockUrl, date }: Sandbox): string {
  return (
    text
      .replaceAll(workspace, "<workspace>")
      .replaceAll(home, "<home>")
      .replaceAll(tmp, "<tmp>")
      // CLIs also name folders after the workspace's path, with its slashes changed.
      .replaceAll(basename(root), "<sandbox>")
      .replaceAll(new URL(mockUrl).host, "<mock>")
      .replaceAll(date, "<date>")
      .replace(UUID, "<id>")
      .replace(PLAN_NAME, "<id>")
  );
}
