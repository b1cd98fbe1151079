/** Adds gates to the text of an `agent.yaml`. The rest stays as it was typed, which a YAML writer would not ensure. */
import { isMap, isScalar, parseDocument } from "yaml";
import { fault } from "../../catalog/fault.ts";
import type { SourceFile } from "../../catalog/yaml.ts";
import { lineAt, oneLine } from "../../engine/text.ts";
import type { ProposedGate } from "./propose.ts";

const HEAD =
  "# The modes that get each part of the agent's files. These are guesses: read them, and correct them.\ngates:";

/** The entries as lines of YAML, each below its reason. */
export function gateLines(gates: readonly ProposedGate[], indent: string): string[] {
  return gates.flatMap(({ key, modes, why }) => [
    `${indent}# ${oneLine(why)}`,
    `${indent}${JSON.stringify(key)}: [${modes.join(", ")}]`,
  ]);
}

export function withGates({ file, text }: SourceFile, gates: readonly ProposedGate[]): string {
  const eol = text.includes("\r\n") ? "\r\n" : "\n";
  const result = insert(text.replaceAll("\r\n", "\n"), gates);
  if (parseDocument(result).errors.length > 0)
    throw fault(file, 1, "is written in a form that gates cannot be added to; run without --write, and paste them in");
  return result.replaceAll("\n", eol);
}

function insert(text: string, gates: readonly ProposedGate[]): string {
  const { contents } = parseDocument(text);
  const entry = isMap(contents) ? contents.items.find(({ key }) => isScalar(key) && key.value === "gates") : undefined;
  if (!entry) return `${text.trimEnd()}\n\n${HEAD}\n${gateLines(gates, "  ").join("\n")}\n`.replace(/^\n+/, "");

  const { key, value } = entry;
  const [start, end] = value?.range ?? key.range;
  if (isMap(value) && !value.flow) {
    const lines = text.split("\n");
    const indent = " ".repeat(start - text.lastIndexOf("\n", start) - 1);
    const lastLine = lineAt(text, text.slice(0, end).trimEnd().length);
    return lines.toSpliced(lastLine, 0, ...gateLines(gates, indent)).join("\n");
  }
  // An empty value, or entries between braces, become lines.
  const old = isMap(value) ? value.items.map((it) => `  ${text.slice(it.key.range[0], it.value?.range[1])}`) : [];
  const after = text.slice(end).replace(/^(?=#)/, " ");
  return `${text.slice(0, start).trimEnd()}\n${[...old, ...gateLines(gates, "  ")].join("\n")}${after || "\n"}`;
}
