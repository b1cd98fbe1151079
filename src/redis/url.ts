/** The URL may hold a password, so no message quotes it. */
export function checkUrl(text: string): void {
  if (isRedisUrl(text)) return;
  throw new Error(
    "The Redis URL must look like redis://[user:password@]host[:port][/database], or rediss://… for TLS. " +
      "In a password, percent-encode any of # / ? and %.",
  );
}

/** A bare `#`, `/` or `?` in a password can leave a valid URL whose host is the user's name, so nothing may trail. */
function isRedisUrl(text: string): boolean {
  try {
    const { protocol, hostname, username, password, pathname, search, hash } = new URL(text);
    decodeURIComponent(`${username}:${password}`);
    return /^rediss?:$/.test(protocol) && hostname !== "" && /^(?:\/\d*)?$/.test(pathname + search + hash);
  } catch {
    return false;
  }
}
