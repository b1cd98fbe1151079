/**
 * A receipt says what was built and when. Nothing is stored for it, so any replica can read it.
 *
 * It is `version.call.outline.checksum`. The checksum catches damage. A forgery can pass it, and gains nothing: the text
 * of a reply always comes from that request's own build, and a token with a tenant can report usage for no other.
 */
import { crc32 } from "node:zlib";
import * as z from "zod";
import { DEFAULT_TENANT } from "../contract/caller.ts";
import { CHANGE_CAUSES, MODES, RETENTIONS, RUN_KINDS } from "../contract/codes.ts";
import { Tenant } from "../contract/fields.ts";
import { LIMITS } from "../contract/limits.ts";

const VERSION = "1";

const Tokens = z
  .int()
  .min(0)
  .max(2 * LIMITS.usageTokens);
const Time = z.number().min(0).max(253_402_300_799_999);
const Lifetime = z.enum(RETENTIONS);

/** It is written as a list of these fields' values, so any change here needs a new version. */
const Call = z.object({
  tenant: z.literal(DEFAULT_TENANT).or(Tenant),
  /** Hashes of the session's key, and of all that no update can change. */
  session: z.string().max(16),
  frame: z.int(),
  /** A caller has said that the conversation is shared. The store may forget that before the conversation ends. */
  shared: z.boolean(),
  at: Time,
  agent: z.string().max(LIMITS.nameLength),
  inline: z.boolean(),
  rollout: z.tuple([z.string().max(LIMITS.nameLength), z.boolean()]).nullable(),
  mode: z.enum(MODES),
  runKind: z.enum(RUN_KINDS),
  model: z.string().max(LIMITS.keyLength),
  /** These are of the system text that the provider is sent, which in a continued conversation is the first reply's. */
  cacheKey: z.string().regex(/^[0-9a-f]{32}$/),
  head: Tokens,
  sessionText: Tokens,
  history: Tokens.nullable(),
  prefixLifetime: Lifetime,
  historyLifetime: Lifetime,
  /** For a report of usage. `Expectation` says what each means. */
  seen: Tokens,
  read: Tokens,
  sessionGap: z.number().nullable(),
  onePrompt: z.tuple([Tokens, z.boolean(), Tokens]),
  changed: z.enum(CHANGE_CAUSES).nullable(),
  earlier: z.tuple([z.string().max(8), Time, Tokens, Lifetime]).nullable(),
});
export type ReceiptCall = z.infer<typeof Call>;

const FIELDS = Object.keys(Call.shape) as (keyof ReceiptCall)[];
const CompiledCall = z.compile(Call);

export interface Receipt {
  /** Tells it from the session's other receipts. */
  id: string;
  call: ReceiptCall;
  outline: string;
}

/** Stands for a session's key in a receipt. */
export function sessionMark(sessionKey: string | null | undefined): string {
  return sessionKey ? `${crc32(sessionKey)}` : "";
}

export function writeReceipt(call: ReceiptCall, outline: string): string {
  const values = Buffer.from(JSON.stringify(FIELDS.map((field) => call[field]))).toString("base64url");
  const body = `${VERSION}.${values}.${outline}`;
  return `${body}.${checksumOf(body)}`;
}

/** Undefined if it is damaged, or of another version. */
export function readReceipt(text: string): Receipt | undefined {
  const [endOfCall, endOfBody] = [text.indexOf(".", VERSION.length + 1), text.lastIndexOf(".")];
  const id = checksumOf(text.slice(0, endOfBody));
  if (!text.startsWith(`${VERSION}.`) || text.slice(endOfBody + 1) !== id) return undefined;
  try {
    const values = JSON.parse(Buffer.from(text.slice(VERSION.length + 1, endOfCall), "base64url").toString());
    const call: Record<string, unknown> = {};
    for (const [at, field] of FIELDS.entries()) call[field] = values[at];
    return { id, call: CompiledCall.parse(call), outline: text.slice(endOfCall + 1, endOfBody) };
  } catch {
    return undefined;
  }
}

function checksumOf(body: string): string {
  return crc32(body).toString(36);
}
