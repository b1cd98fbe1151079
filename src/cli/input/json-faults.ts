/** Says where a file is not JSON, and why. V8's own message often has no position, and quotes text that may be private. */
import { printParseErrorCode, visit } from "jsonc-parser";

export function whyNotJson(text: string): { line: number; cause: string } {
  let found: { offset: number; line: number; code: string } | undefined;
  try {
    const onError = (code: number, offset: number, _length: number, line: number): never => {
      found = { offset, line: line + 1, code: printParseErrorCode(code) };
      throw new Error("The first fault is enough.");
    };
    visit(text, { onError }, { disallowComments: true });
  } catch {
    // Also where the text is nested too deep for this parser.
  }
  if (!found) return { line: 1, cause: "it is nested too deep" };
  const { offset, line, code } = found;
  return { line, cause: commonCause(text.slice(0, offset).trimEnd(), text.slice(offset)) ?? inWords(code) };
}

function commonCause(before: string, from: string): string | undefined {
  if (/^(?:\/[/*]|#)/.test(from)) return "JSON takes no comments";
  if (/^(?:```|~~~)/.test(from)) return "remove the Markdown fence around it";
  if (/^[“”„‘’']/.test(from)) return 'a quote must be a plain "';
  if (/^[\]}]/.test(from) && before.endsWith(",")) return "remove the comma before this bracket";
  if (/^[^\S \t\r\n]/.test(from)) return "it has a no-break or other special space where a plain one must be";
  if (from === "") return before === "" ? "it is empty" : "it ends too soon";
  return undefined;
}

/** `CommaExpected` becomes "comma expected". */
function inWords(code: string): string {
  return code.replace(/(?<=.)(?=[A-Z])/g, " ").toLowerCase();
}
