import { setImmediate as nextTurn } from "node:timers/promises";
import type { FastifyInstance } from "fastify";
import { PromptgateError } from "../contract/error.ts";
import { LIMITS } from "../contract/limits.ts";

/** From this size, each step of reading a body takes milliseconds, and other callers get a turn between them. */
const LARGE_BODY = 256 * 1024;
const utf8 = new TextDecoder("utf-8", { fatal: true });

/** JSON alone is taken. A web page cannot send that type to another origin without asking first. */
export function takeOnlyJson(app: FastifyInstance): void {
  app.removeAllContentTypeParsers();
  app.addContentTypeParser<Buffer>("application/json", { parseAs: "buffer" }, (request, bytes, done) => {
    if ((request.headers["content-encoding"] ?? "identity") !== "identity")
      return done(new PromptgateError("unsupported-media-type", "Send the body without a Content-Encoding."));
    if (bytes.length >= LARGE_BODY) return void readSlowly(bytes).then((body) => done(null, body), done);
    let body: unknown;
    try {
      body = bytes.length === 0 ? undefined : parseJson(withinLimits(decode(bytes)));
    } catch (error) {
      return done(error as Error);
    }
    done(null, body);
  });
}

async function readSlowly(bytes: Buffer): Promise<unknown> {
  const text = withinLimits(decode(bytes));
  await nextTurn();
  return nextTurn(parseJson(text));
}

function decode(bytes: Buffer): string {
  try {
    return utf8.decode(bytes);
  } catch {
    throw new PromptgateError("invalid-json", "The body is not UTF-8.");
  }
}

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    // V8's message quotes the body, which may be private.
    const position = / at position \d+/.exec((error as Error).message)?.[0] ?? "";
    throw new PromptgateError("invalid-json", `The body is not valid JSON${position}.`);
  }
}

/** `JSON.parse` cannot pause or be told to give up, so depth and the count of values are measured before it runs. */
function withinLimits(text: string): string {
  let depth = 0;
  let values = 0;
  for (let at = 0; at < text.length; at++) {
    const character = text[at];
    if (character === '"') at = endOfString(text, at);
    else if (character === ",") values++;
    else if (character === "]" || character === "}") depth--;
    else if (character === "[" || character === "{") {
      values++;
      if (++depth > LIMITS.depth)
        throw new PromptgateError("limit-exceeded", `The body is nested more than ${LIMITS.depth} deep.`);
    }
  }
  if (values > LIMITS.values)
    throw new PromptgateError("limit-exceeded", `The body holds more than ${LIMITS.values} values.`);
  return text;
}

function endOfString(text: string, start: number): number {
  for (let end = text.indexOf('"', start + 1); end !== -1; end = text.indexOf('"', end + 1)) {
    let backslashes = 0;
    while (text[end - backslashes - 1] === "\\") backslashes++;
    if (backslashes % 2 === 0) return end;
  }
  return text.length;
}
