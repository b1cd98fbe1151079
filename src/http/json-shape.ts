import { PromptgateError } from "../contract/error.ts";
import { LIMITS } from "../contract/limits.ts";

/** Refuses a JSON text whose shape is past the limits. `JSON.parse` cannot pause, so this must come before it. */
export function refuseAbsurdShape(text: string): void {
  const outerFields: number[] = [];
  let fields = 0;
  let values = 0;
  for (let at = 0; at < text.length; at++) {
    const character = text[at];
    if (character === '"') at = endOfString(text, at);
    else if (character === ",") values++;
    else if (character === ":") {
      if (++fields > LIMITS.fields) throw tooMuch(`has an object of more than ${LIMITS.fields} fields`);
    } else if (character === "]" || character === "}") fields = outerFields.pop() ?? 0;
    else if (character === "[" || character === "{") {
      values++;
      if (outerFields.push(fields) > LIMITS.depth) throw tooMuch(`is nested more than ${LIMITS.depth} deep`);
      fields = 0;
    }
    if (values > LIMITS.values) throw tooMuch(`has more than ${LIMITS.values} values`);
  }
}

function tooMuch(how: string): PromptgateError {
  return new PromptgateError("limit-exceeded", `The body ${how}.`);
}

function endOfString(text: string, start: number): number {
  for (let end = text.indexOf('"', start + 1); end !== -1; end = text.indexOf('"', end + 1)) {
    let backslashes = 0;
    while (text[end - backslashes - 1] === "\\") backslashes++;
    if (backslashes % 2 === 0) return end;
  }
  return text.length;
}
