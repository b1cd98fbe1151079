/** The options that all three adapters take. */
import type { BuildRequest, Gate, ProviderFormat, Warning } from "../contract/types.ts";
import type { StateStore } from "./states.ts";

/** The fields of a build that the application gives. The tools come from the framework, and the rest from `prepare`. */
export type Fields = Omit<BuildRequest, "sessionKey" | "format" | "tools" | "after" | "known" | "historyTokens"> & {
  sessionKey: string;
  /** Like `model`, it is read from the framework's model unless it is given. */
  format?: ProviderFormat | null;
};

/** Each field is a value, or a function that is asked before every model call. `Call` is the framework's view of it. */
export type AdapterOptions<Call> = {
  [Name in keyof Fields]: Fields[Name] | ((call: Call) => Fields[Name] | PromiseLike<Fields[Name]>);
} & {
  /** The client or the library. */
  gate: Gate;
  /** Where each conversation's state is kept. The default is this process's memory. */
  store?: StateStore;
  /** Is given each warning of each reply. The default prints the first of each code to the console. */
  onWarning?(warning: Warning): void;
};

export function checkOptions<Call>(options: AdapterOptions<Call>): void {
  if (typeof options?.gate?.prepare !== "function")
    throw new TypeError("gate must be what createClient returns, or what createPromptgate resolves to.");
  if ("tools" in options) throw new TypeError("An adapter takes no tools option: it reads the framework's own tools.");
}

export async function fieldsFor<Call>(
  { gate, store, onWarning, ...given }: AdapterOptions<Call>,
  call: Call,
): Promise<Fields> {
  const entries = Object.entries(given).map(async ([name, value]) => [
    name,
    typeof value === "function" ? await value(call) : value,
  ]);
  const fields: Fields = Object.fromEntries(await Promise.all(entries));
  // Calls without a key would all share one state, whichever user they are for.
  if (!fields.sessionKey) throw new TypeError("sessionKey is missing. An adapter keeps each conversation by its key.");
  return fields;
}

const printed = new WeakMap<Gate, Set<string>>();

/** An application never sees a reply, and would not learn that its memory was withheld, for one. */
export function printOnce(gate: Gate): (warning: Warning) => void {
  const codes = printed.getOrInsertComputed(gate, () => new Set());
  return ({ code, message }) => {
    if (!codes.has(code)) console.warn(`promptgate: ${code}: ${JSON.stringify(message)}`);
    codes.add(code);
  };
}
