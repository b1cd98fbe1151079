import { diffCatalogs } from "../../authoring/diff/index.ts";
import type { ReportFlags } from "../flags.ts";
import { diffReport } from "../output/diff.ts";
import { print, printJson } from "../output/terminal.ts";

export function diff(oldFolder: string, newFolder: string, flags: ReportFlags): void {
  const found = diffCatalogs(oldFolder, newFolder);
  if (flags.json) printJson(found);
  else print(...diffReport(found));
}
