import { brotliDecompressSync, gunzipSync, inflateSync } from "node:zlib";
import { Decompress } from "fzstd";

type Limit = { maxOutputLength: number };

/** `node:zlib` has no zstd on Node 20. */
function unzstd(bytes: Buffer, { maxOutputLength }: Limit): Buffer {
  const chunks: Uint8Array[] = [];
  let length = 0;
  new Decompress((chunk) => {
    length += chunk.length;
    if (length > maxOutputLength) throw new Error(`The body is larger than ${maxOutputLength} bytes`);
    chunks.push(chunk);
  }).push(bytes, true);
  return Buffer.concat(chunks);
}

const DECODERS = new Map<string, (bytes: Buffer, limit: Limit) => Buffer>([
  ["identity", (bytes) => bytes],
  ["gzip", gunzipSync],
  ["deflate", inflateSync],
  ["br", brotliDecompressSync],
  ["zstd", unzstd],
]);

export function decompress(bytes: Buffer, encoding: string, maxBytes: number): Buffer {
  const decode = DECODERS.get(encoding.toLowerCase());
  if (!decode) throw new Error(`The content encoding is none of ${[...DECODERS.keys()].join(", ")}`);
  return decode(bytes, { maxOutputLength: maxBytes });
}
