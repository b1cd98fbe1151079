export interface Fault {
  file: string;
  line: number;
  message: string;
  /** The agent that it holds back. A fault without one refuses the whole catalog. */
  agent?: string;
  /** While rules are checked, one of the runs that meet it. In a finished load it is part of `message`. */
  example?: string;
}

/** A catalog, or some of its agents, that cannot be served. Its message has a `file:line: cause` line for each fault. */
export class CatalogError extends Error {
  override readonly name = "CatalogError";
  readonly faults: readonly Fault[];

  constructor(faults: readonly Fault[]) {
    super(faults.map(({ file, line, message }) => `${file}:${line}: ${message}`).join("\n"));
    this.faults = faults;
  }
}

export function fault(file: string, line: number, message: string): CatalogError {
  return new CatalogError([{ file, line, message }]);
}

/** For `catch` blocks that gather faults: anything else is a bug, and goes on up. */
export function faultsOf(error: unknown): readonly Fault[] {
  if (error instanceof CatalogError) return error.faults;
  throw error;
}
