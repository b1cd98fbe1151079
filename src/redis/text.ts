/** A text that several replicas change. Each reads it, makes its change, and writes only if nobody else has meanwhile. */
import { lua, type Redis } from "./connection.ts";

/** Gives the text and its digest. A key of another type counts as empty. */
const OPEN = `
local text = redis.pcall('GET', KEYS[1])
if type(text) ~= 'string' then text = '' end
local digest = redis.sha1hex(text)
`;
const READ = lua(`${OPEN} return {digest, digest ~= ARGV[1] and text}`);
const SWAP = lua(`${OPEN} return digest == ARGV[1] and redis.call('SET', KEYS[1], unpack(ARGV, 2))`);

/** The text is null if it still has the digest `known`, which is its SHA-1 in hex. */
export async function readText(
  redis: Redis,
  key: string,
  known = "",
): Promise<{ digest: string; text: string | null }> {
  const [digest, text] = await redis.run<[string, string | null]>(READ, key, [known]);
  return { digest, text };
}

/** False if the text no longer has that digest. */
export async function swapText(
  redis: Redis,
  key: string,
  digest: string,
  text: string,
  seconds?: number,
): Promise<boolean> {
  return Boolean(await redis.run(SWAP, key, seconds ? [digest, text, "EX", String(seconds)] : [digest, text]));
}
