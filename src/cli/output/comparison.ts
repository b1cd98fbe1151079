import type { Comparison, ModeTotals } from "../../authoring/compare.ts";
import { MODES } from "../../contract/codes.ts";
import { type Row, table } from "./table.ts";
import { inertLine } from "./terminal.ts";
import { counted, ESTIMATE_NOTE, figure } from "./words.ts";

/** The sections that some mode takes, by modes, and what each mode comes to. */
export function comparisonReport({ sections, modes, refused, runsPerDay }: Comparison): string[][] {
  const rows = sections
    .filter((section) => MODES.some((mode) => section.modes[mode]?.reason === "included"))
    .map(({ id, layer, modes }) => ({
      cells: [
        layer === "prefix" ? id : `${id} (${layer})`,
        ...MODES.map((mode) => (modes[mode]?.reason === "included" ? figure(modes[mode].tokens) : "-")),
      ],
    }));
  const summary = (label: string, cell: (totals: ModeTotals) => string): Row => ({
    cells: [label, ...MODES.map((mode) => (modes[mode] ? cell(modes[mode]) : "refused"))],
  });
  // Rounded toward zero, so that a mode which costs something never reads as 100% saved.
  const share = (saved: number): string => `${Math.trunc((100 * saved) / (modes.full?.tokens.total ?? 1))}%`;

  return [
    table(
      "lrrrr",
      ["Section", ...MODES],
      [
        ...rows,
        { cells: [] },
        { ...summary("Tokens a run", ({ tokens }) => figure(tokens.total)), style: "bold" },
        summary("Saved against full", ({ saved }) => (saved ? share(saved) : "-")),
        summary(`At ${counted(runsPerDay, "run")} a day`, ({ perDay }) => figure(perDay)),
        summary("Saved a day", ({ savedPerDay }) => (savedPerDay ? figure(savedPerDay) : "-")),
      ],
    ),
    [
      ...Object.entries(refused).map(([mode, why]) => inertLine(`${mode}: ${why}`)),
      ...(MODES.some((mode) => modes[mode]?.tokens.exact === false) ? [ESTIMATE_NOTE] : []),
    ],
  ];
}
