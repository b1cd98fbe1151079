import { styleText } from "node:util";
import type { Warning } from "../../contract/replies.ts";

/** What can move the cursor, start an escape sequence or reorder a line. */
const CONTROLS = /[\p{Cc}\p{Bidi_Control}\u2028\u2029]/gu;

function spellOut(character: string): string {
  return `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
}

/** A name or message from a user's file, on one line and inert. */
export function inertLine(text: string): string {
  return text.replace(CONTROLS, spellOut);
}

/** The same for running text, which keeps its line breaks and tabs. */
export function inertText(text: string): string {
  return text.replace(CONTROLS, (it) => (it === "\n" || it === "\t" ? it : spellOut(it)));
}

export type Style = "bold" | "dim" | "red" | "green" | "yellow" | "cyan";

export function paint(style: Style | undefined, text: string, stream: NodeJS.WriteStream = process.stdout): string {
  const coloured = stream.isTTY && !process.env.NO_COLOR && process.env.TERM !== "dumb";
  return style && coloured ? styleText(style, text, { validateStream: false }) : text;
}

/** Prints paragraphs with a blank line between them, and skips the empty ones. */
export function print(...paragraphs: (readonly string[])[]): void {
  const texts = paragraphs.flatMap((lines) => (lines.length > 0 ? `${lines.join("\n")}\n` : []));
  process.stdout.write(texts.join("\n"));
}

/** The escapes are JSON's own, so a parser gets every character back. */
export function printJson(value: unknown): void {
  print([inertText(JSON.stringify(value, null, 2))]);
}

export function printWarnings(warnings: readonly Warning[]): void {
  for (const { agent, message, code } of warnings) {
    const text = inertLine(`${agent === undefined ? "" : `agent ${agent}: `}${message} [${code}]`);
    process.stderr.write(`${paint("yellow", "warning:", process.stderr)} ${text}\n`);
  }
}

/** For every command but `check`: a `host` may leave out dozens of skills, which would hide the other warnings. */
export function printWarningsInBrief(warnings: readonly Warning[]): void {
  const unavailable = warnings.filter(({ code }) => code === "skill-unavailable");
  const [first] = unavailable;
  if (!first || unavailable.length <= 3) printWarnings(warnings);
  else {
    const message = `${unavailable.length} skills need what its host lacks; promptgate check lists them`;
    printWarnings([...warnings.filter(({ code }) => code !== first.code), { ...first, message }]);
  }
}
