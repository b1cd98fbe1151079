export function median(values: number[]): number {
  return values.toSorted((a, b) => a - b)[values.length >> 1] as number;
}

/** Prints a Markdown table's head, and returns what prints each row as it is measured. */
export function table(title: string, ...columns: string[]): (...cells: (string | number)[]) => void {
  const show = (cell: string | number): string =>
    typeof cell === "string" ? cell : cell.toLocaleString("en-US", { maximumSignificantDigits: cell < 1 ? 2 : 3 });
  const row = (...cells: (string | number)[]): void => console.log(`| ${cells.map(show).join(" | ")} |`);
  console.log(`\n### ${title}\n`);
  row(...columns);
  console.log(`|${"---|".repeat(columns.length)}`);
  return row;
}

/** Microseconds a call for each task: the median of five rounds, taken in turn so that drift falls on all alike. */
export async function race(...tasks: ((index: number) => unknown)[]): Promise<number[]> {
  const rounds = tasks.map((): number[] => []);
  let index = 0;
  for (let round = 0; round <= 5; round++) {
    for (const [at, task] of tasks.entries()) {
      const start = performance.now();
      const first = index;
      do await task(index++);
      while (performance.now() - start < 300);
      if (round > 0) rounds[at]?.push(((performance.now() - start) * 1000) / (index - first));
    }
  }
  return rounds.map(median);
}
