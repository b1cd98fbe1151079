import { hash, randomBytes } from "node:crypto";
import type { Caller } from "../contract/caller.ts";
import type { Permission } from "../contract/codes.ts";

/** What one token opens. */
export interface Grant extends Caller {
  /** For the log, which never has the token. */
  name: string;
  /** Of the token, in lower-case hex. */
  sha256: string;
  can: readonly Permission[];
}

/** Matches the tokens of `createToken`. */
export const TOKEN_FORM = /pg_[\w-]{20,}/g;

export function createToken(): string {
  return `pg_${randomBytes(32).toString("base64url")}`;
}

export function sha256Of(token: string): string {
  return hash("sha256", token);
}

/**
 * Gives a function that finds a token's grant, as quickly among thousands as among two. What it compares are digests
 * salted with a secret, so the time that a comparison takes says nothing of any token.
 */
export function indexGrants(grants: readonly Grant[]): (token: string) => Grant | undefined {
  const salt = randomBytes(16).toString("hex");
  const byDigest = new Map(grants.map((grant) => [sha256Of(salt + grant.sha256), grant]));
  return (token) => byDigest.get(sha256Of(salt + sha256Of(token)));
}
