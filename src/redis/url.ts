/** Reads the Redis URL. It may hold a password, so no message quotes it. */

export interface Login {
  username: string | undefined;
  password: string | undefined;
}

export interface RedisSettings {
  /** Each as `host:port`: the one server, some nodes of a cluster, or some Sentinels. */
  addresses: string[];
  tls: boolean;
  login: Login;
  database: number;
  /** The name by which the Sentinels know the primary, and their own login. */
  sentinel?: { name: string; login: Login };
}

/** A bare `#`, `/` or `?` in a password can leave a URL whose host is the user's name, so nothing may trail these. */
const START = "(?:(?<login>[^/?#]*)@)?(?<hosts>[^/?#@]+)";
const PLAIN = new RegExp(`^redis(?<tls>s)?://${START}(?:/(?<database>\\d*))?$`, "i");
const SENTINEL = new RegExp(
  `^redis(?<tls>s)?\\+sentinel://${START}/(?<name>[^/?#@]+)(?:/(?<database>\\d*))?(?:\\?(?<query>[^#]*))?$`,
  "i",
);

export function readUrl(text: string): RedisSettings {
  const isSentinel = /^\s*rediss?\+sentinel:/i.test(text);
  try {
    return settingsOf((isSentinel ? SENTINEL : PLAIN).exec(text.trim())?.groups ?? {});
  } catch {
    const form = isSentinel
      ? "redis+sentinel://[user:password@]host[:port][,host[:port]…]/name[/database][?sentinelUser=…&sentinelPassword=…], " +
        "or rediss+sentinel://… for TLS"
      : "redis://[user:password@]host[:port][/database], or rediss://… for TLS. A cluster may have several hosts, " +
        "with commas between them, and Sentinel takes redis+sentinel://…";
    throw new Error(`The Redis URL must look like ${form}. In a password, percent-encode any of # / ? & and %.`);
  }
}

function settingsOf({
  tls,
  login = "",
  hosts = "",
  name,
  database,
  query,
}: Partial<Record<string, string>>): RedisSettings {
  const [username, ...password] = login.split(":");
  return {
    addresses: hosts.split(",").map((host) => readAddress(host.trim(), name ? 26379 : 6379)),
    tls: tls !== undefined,
    login: { username: decode(username), password: decode(password.join(":")) },
    database: Number(database ?? 0),
    sentinel: name ? { name: decodeURIComponent(name), login: readSentinelLogin(query) } : undefined,
  };
}

function readAddress(text: string, defaultPort: number): string {
  const { hostname, port } = new URL(`redis://${text}`);
  if (!hostname) throw new Error("There is no host.");
  return `${hostname.replace(/^\[(.*)\]$/, "$1")}:${port || defaultPort}`;
}

function readSentinelLogin(query = ""): Login {
  // Escaped, so that `+` and `%` mean here what they mean in the other password.
  const fields = new URLSearchParams(query.replace(/[+%]/g, encodeURIComponent));
  const { sentinelUser, sentinelPassword, ...unknown } = Object.fromEntries(fields);
  if (Object.keys(unknown).length > 0) throw new Error("There is no such setting.");
  return { username: decode(sentinelUser), password: decode(sentinelPassword) };
}

function decode(text: string | undefined): string | undefined {
  return text ? decodeURIComponent(text) : undefined;
}

/** Redis writes an IPv6 address without brackets, so the port is what follows the last colon. */
export function splitAddress(address: string): { host: string; port: number } {
  const colon = address.lastIndexOf(":");
  return { host: address.slice(0, colon), port: Number(address.slice(colon + 1)) };
}
