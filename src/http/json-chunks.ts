import { getManyValues, none } from "stream-chain/defs.js";
import { Assembler } from "stream-json/core/assembler.js";
import { jsonParser } from "stream-json/core/parser.js";

const CHUNK_LENGTH = 4096;

/** As `JSON.parse`, but it yields between chunks. */
export function* parseInChunks(text: string): Generator<void, unknown, void> {
  const tokenize = jsonParser({ streamValues: false });
  // The parser's strings are slices, and one of those in a memo would keep the whole body alive.
  const assembler = new Assembler({
    reviver: (_, value) => (typeof value === "string" ? structuredClone(value) : value),
  });
  const take = (chunk: string | typeof none): void => {
    const tokens = tokenize(chunk as string);
    if (tokens !== none) for (const token of getManyValues(tokens)) assembler.consume(token);
  };
  for (let at = 0; at < text.length; at += CHUNK_LENGTH) {
    take(text.slice(at, at + CHUNK_LENGTH));
    yield;
  }
  // `none` ends the input, though the types allow only text.
  take(none);
  return assembler.current;
}
