import { type Document, isMap, isNode, isScalar, parseDocument } from "yaml";
import type * as z from "zod";
import { formatPath, listProblems } from "../contract/issues.ts";
import { lineAt } from "../engine/text.ts";
import { CatalogError, fault } from "./fault.ts";

/** A file of the catalog, with normalised line ends. */
export interface SourceFile {
  file: string;
  text: string;
}

export interface Parsed<T> {
  value: T;
  /** The line of a setting, or of the nearest thing around it that is written. */
  lineOf(...path: PropertyKey[]): number;
  /** A scalar as it was typed. */
  sourceOf(...path: PropertyKey[]): string | undefined;
}

/** An empty document is an empty map. */
export function parseYaml<T extends z.ZodType>({ file, text }: SourceFile, schema: T): Parsed<z.output<T>> {
  // YAML takes these for letters, so that a pasted `key: value` turns into one word, or a nested key into another.
  const pasted = /^[ -]*(?:[\w.-]+:)?\u00a0/m.exec(text);
  if (pasted) throw fault(file, lineAt(text, pasted.index), "has a no-break space where YAML needs a plain one");
  const fence = /^```/m.exec(text);
  if (fence) throw fault(file, lineAt(text, fence.index), "is not valid YAML: remove the Markdown fence of ```");

  const document = parseDocument(text, { prettyErrors: false, merge: true, logLevel: "error" });
  const [broken] = document.errors;
  const tab = broken && /^ *\t/m.exec(text);
  if (tab && Math.abs(lineAt(text, tab.index) - lineAt(text, broken.pos[0])) <= 1)
    throw fault(file, lineAt(text, tab.index), "is not valid YAML: indent with spaces, and not with a tab");
  if (broken) throw fault(file, lineAt(text, broken.pos[0]), `is not valid YAML: ${broken.message}`);

  let input: unknown;
  try {
    input = document.toJS() ?? {};
  } catch (error) {
    throw fault(file, 1, `is not valid YAML: ${(error as Error).message}`);
  }
  const lineOf = (...path: PropertyKey[]): number => lineAt(text, offsetOf(document, path));
  const sourceOf = (...path: PropertyKey[]): string | undefined => {
    const node = document.getIn(path, true);
    return isScalar(node) ? node.source : undefined;
  };
  const result = schema.safeParse(input);
  if (result.success) return { value: result.data, lineOf, sourceOf };
  throw new CatalogError(
    listProblems(result.error.issues, input).map(({ path, message }) => ({
      file,
      line: lineOf(...path),
      message: path.length > 0 ? `${formatPath(path)}: ${message}` : message,
    })),
  );
}

function offsetOf(document: Document, path: readonly PropertyKey[]): number {
  if (path.length === 0) return document.contents?.range?.[0] ?? 0;
  const parent = document.getIn(path.slice(0, -1), true);
  const node = isMap(parent)
    ? parent.items.find(({ key }) => isScalar(key) && String(key.value) === path.at(-1))?.key
    : document.getIn(path, true);
  return (isNode(node) ? node.range?.[0] : undefined) ?? offsetOf(document, path.slice(0, -1));
}
