/** Reads JSON as people paste it, and finds a field's place in it. */
import {
  findNodeAtLocation,
  getNodeValue,
  type Node,
  type ParseError,
  parseTree,
  printParseErrorCode,
} from "jsonc-parser";
import { LIMITS } from "../../contract/limits.ts";
import { count } from "../format.ts";

export interface Place {
  offset: number;
  length: number;
}

export interface TextFault extends Place {
  message: string;
}

/** Comments and trailing commas are taken, since requests are copied out of source code. */
export function readJson(text: string): { value: unknown } | { fault: TextFault } {
  const whole = (message: string): { fault: TextFault } => ({ fault: { message, offset: 0, length: 0 } });
  if (text.length > LIMITS.bodyBytes) return whole(`longer than the ${count(LIMITS.bodyBytes)} bytes of a request`);
  const errors: ParseError[] = [];
  try {
    const tree = treeOf(text, errors);
    const [first] = errors;
    if (!first) return { value: tree && getNodeValue(tree) };
    const cause = printParseErrorCode(first.error).replace(/(?<=.)[A-Z]/g, " $&");
    return { fault: { message: `not JSON: ${cause.toLowerCase()}`, offset: first.offset, length: first.length } };
  } catch {
    // The parser has run out of stack.
    return whole(`nested more than ${LIMITS.depth} levels deep`);
  }
}

/** Editors add a byte order mark, and web pages indent with spaces that do not break. Both become plain spaces. */
function treeOf(text: string, errors: ParseError[] = []): Node | undefined {
  const plain = text.replace(/(?<=^|\n)[ \t\ufeff\u00a0]+/g, (indent) => " ".repeat(indent.length));
  return parseTree(plain, errors, { allowTrailingComma: true });
}

/** Where a field lies, by a path such as `tools.2.name`. One that is missing has the place of what should hold it. */
export function placeOf(text: string, path: string): Place {
  let node = treeOf(text);
  for (const name of path.split(".")) {
    const inner = node && findNodeAtLocation(node, [node.type === "array" ? Number(name) : name]);
    if (!inner) break;
    node = inner;
  }
  return { offset: node?.offset ?? 0, length: node?.children ? 1 : (node?.length ?? 0) };
}

export function lineAt(text: string, offset: number): number {
  return text.slice(0, offset).split("\n").length;
}
