import stringWidth from "string-width";
import { inertLine, paint, type Style } from "./terminal.ts";

export interface Row {
  cells: readonly string[];
  style?: Style;
}

/** Lines of aligned columns under a bold head. `align` has an `l` or an `r` for each column. */
export function table(align: string, head: readonly string[], body: readonly Row[]): string[] {
  const rows = [{ cells: head, style: "bold" } as const, ...body].map(({ cells, style }) => ({
    cells: cells.map(inertLine),
    style,
  }));
  const widths = head.map((_, at) => rows.reduce((most, { cells }) => Math.max(most, stringWidth(cells[at] ?? "")), 0));
  return rows.map(({ cells, style }) => {
    const padded = cells.map((cell, at) => {
      const padding = " ".repeat((widths[at] ?? 0) - stringWidth(cell));
      return align[at] === "r" ? padding + cell : cell + padding;
    });
    return paint(style, padded.join("  ").trimEnd());
  });
}
