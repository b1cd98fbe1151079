import { compareModes } from "../../authoring/compare.ts";
import type { RequestFlags } from "../flags.ts";
import { openRequest } from "../input/open.ts";
import { comparisonReport } from "../output/comparison.ts";
import { print, printJson, printWarningsInBrief } from "../output/terminal.ts";

export async function compare(flags: RequestFlags & { runs: number }): Promise<void> {
  const { gate, request } = await openRequest(flags);
  const comparison = await compareModes(gate, request, flags.runs);
  if (flags.json) return printJson(comparison);
  printWarningsInBrief(comparison.warnings);
  print(...comparisonReport(comparison));
}
