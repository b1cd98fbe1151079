import { compareModes } from "../../service/compare.ts";
import type { RequestFlags } from "../flags.ts";
import { openSubject } from "../input/subject.ts";
import { comparisonReport } from "../output/comparison.ts";
import { print, printJson, printWarnings } from "../output/terminal.ts";

export async function compare(flags: RequestFlags & { runs: number }): Promise<void> {
  const { gate, request } = await openSubject(flags);
  const comparison = await compareModes(gate, request, flags.runs);
  if (flags.json) return printJson(comparison);
  printWarnings(comparison.warnings);
  print(...comparisonReport(comparison));
}
