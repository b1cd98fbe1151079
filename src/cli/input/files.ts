import { createReadStream } from "node:fs";
import { getSystemErrorMap } from "node:util";
import { LIMITS } from "../../contract/limits.ts";
import { decodeText, NOT_TEXT } from "../../contract/utf8.ts";
import { Failure } from "../output/failure.ts";
import { whyNotJson } from "./json-faults.ts";

export function nameOf(path: string): string {
  return path === "-" ? "stdin" : path;
}

/** A file's text, or stdin's for `-`. It may be as large as a request to the service. */
export async function readText(path: string): Promise<string> {
  const refuse = (why: string): Failure => new Failure(1, `${nameOf(path)}: ${why}`);
  const chunks: Buffer[] = [];
  let size = 0;
  try {
    for await (const chunk of path === "-" ? process.stdin : createReadStream(path)) {
      chunks.push(chunk);
      size += chunk.length;
      if (size > LIMITS.bodyBytes) break;
    }
  } catch (error) {
    const { errno = 0, message } = error as NodeJS.ErrnoException;
    throw refuse(getSystemErrorMap().get(errno)?.[1] ?? message);
  }
  if (size > LIMITS.bodyBytes) throw refuse(`is larger than ${LIMITS.bodyBytes / 2 ** 20} MiB`);
  const text = decodeText(Buffer.concat(chunks));
  if (text === undefined) throw refuse(NOT_TEXT);
  return text;
}

type JsonObject = Record<string, unknown>;

function isObject(value: unknown): value is JsonObject {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

export async function readObject(path: string): Promise<JsonObject> {
  const text = await readText(path);
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch {
    const { line, cause } = whyNotJson(text);
    throw new Failure(1, `${nameOf(path)}:${line}: is not valid JSON: ${cause}`);
  }
  if (!isObject(value)) throw new Failure(1, `${nameOf(path)}: must hold one JSON object`);
  return value;
}
