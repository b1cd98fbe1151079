import { brotliDecompressSync, gunzipSync, inflateSync, zstdDecompressSync } from "node:zlib";

const DECODERS = new Map<string, (bytes: Buffer, limit: { maxOutputLength: number }) => Buffer>([
  ["identity", (bytes) => bytes],
  ["gzip", gunzipSync],
  ["deflate", inflateSync],
  ["br", brotliDecompressSync],
  ["zstd", zstdDecompressSync],
]);

export function decompress(bytes: Buffer, encoding: string, maxBytes: number): Buffer {
  const decode = DECODERS.get(encoding.toLowerCase());
  if (!decode) throw new Error(`The content encoding is none of ${[...DECODERS.keys()].join(", ")}`);
  return decode(bytes, { maxOutputLength: maxBytes });
}
