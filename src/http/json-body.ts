import type { FastifyInstance } from "fastify";
import { letOthersIn } from "../build/pace.ts";
import { PromptgateError } from "../contract/error.ts";
import { createBatch } from "./batch.ts";
import { refuseAbsurdShape } from "./json-shape.ts";

/** From this size, each step of reading a body takes milliseconds, and other callers get a turn between them. */
const LARGE_BODY = 256 * 1024;
const utf8 = new TextDecoder("utf-8", { fatal: true });

/** JSON alone is taken. A web page cannot send that type to another origin without asking first. */
export function takeOnlyJson(app: FastifyInstance): void {
  app.removeAllContentTypeParsers();
  // All that follows the parsing runs in the batch too.
  const batch = createBatch();
  app.addContentTypeParser<Buffer>("application/json", { parseAs: "buffer" }, (request, bytes, done) => {
    if ((request.headers["content-encoding"] ?? "identity") !== "identity")
      return done(new PromptgateError("unsupported-media-type", "Send the body without a Content-Encoding."));
    batch(() => {
      let body: unknown;
      try {
        body = bytes.length === 0 ? undefined : read(bytes);
      } catch (error) {
        return done(error as Error);
      }
      if (body instanceof Promise) body.then((value) => done(null, value), done);
      else done(null, body);
    });
  });
}

/** The value or, for a body that takes a while, a promise of it. */
function read(bytes: Buffer): unknown {
  const text = decode(bytes);
  refuseAbsurdShape(text);
  return bytes.length < LARGE_BODY ? parse(text) : letOthersIn().then(() => letOthersIn(parse(text)));
}

function decode(bytes: Buffer): string {
  try {
    return utf8.decode(bytes);
  } catch {
    throw new PromptgateError("invalid-json", "The body is not UTF-8.");
  }
}

function parse(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    // V8's own message quotes the body, which may be private.
    const position = / at position \d+/.exec((error as Error).message)?.[0] ?? "";
    throw new PromptgateError("invalid-json", `The body is not valid JSON${position}.`);
  }
}
