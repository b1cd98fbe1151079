/** Failures to connect that no waiting mends, as against those of a Redis that is down, busy or still loading. */

export const NOT_A_STORE = "The Redis URL leads to a Sentinel, so it must look like redis+sentinel://host:port/name";

/** Each is tried on the error's code and message. Redis's own message may quote a password, so it is never passed on. */
const SETTINGS_FAULTS: [RegExp, string][] = [
  [/^WRONGPASS|^ERR invalid password/, "Redis refuses the user or password in the Redis URL"],
  [/^NOAUTH/, "Redis wants a password, and the Redis URL has none"],
  [/^ERR .*\bAUTH\b/, "The Redis URL has a password, and Redis is set up without one"],
  [/^NOPERM/, "The Redis user lacks a permission. It needs `~promptgate:* +@all -@dangerous`"],
  [/^DENIED/, "Redis is in protected mode, and takes no connection from another machine until it has a password"],
  [/^ERR SELECT .*cluster/, "This cluster has no numbered databases, and the Redis URL has a number"],
  [
    /^ERR .*cluster support disabled/,
    "The Redis URL has several hosts, as a cluster's does, and this one is in no cluster",
  ],
  [/^ERR unknown command .CLUSTER/i, NOT_A_STORE],
  [/^ERR (?:DB index|SELECT)/, "Redis has no database of the number in the Redis URL"],
  [/^ERR_SSL_(?:WRONG_VERSION_NUMBER|PACKET_LENGTH)/, "The Redis URL starts with rediss://, and that port has no TLS"],
  [
    /^ERR_SSL_\S*ALERT_(?:CERTIFICATE_REQUIRED|HANDSHAKE_FAILURE)/,
    "Redis refuses the TLS handshake. It may want a client certificate, which promptgate cannot send",
  ],
  [
    /^\w*(?:CERT|UNABLE_TO_|INVALID_CA|INVALID_PURPOSE|PATH_LENGTH)/,
    "Redis's certificate is not trusted. It must be in date and name the URL's host; a private CA goes in NODE_EXTRA_CA_CERTS",
  ],
];

const SENTINEL_FAULTS: [RegExp, string][] = [
  [/^WRONGPASS|^ERR invalid password/, "Sentinel refuses the sentinelUser or sentinelPassword in the Redis URL"],
  [/^NOAUTH/, "Sentinel wants a password. Add ?sentinelPassword=… to the Redis URL"],
  [/^ERR .*\bAUTH\b/, "The Redis URL has a sentinelPassword, and Sentinel is set up without one"],
  [
    /^NOPERM/,
    "The Sentinel user lacks a permission. It needs `&* +@connection +psubscribe +sentinel|master +sentinel|replicas +sentinel|sentinels`",
  ],
  [/^ERR No such master/, "Sentinel watches no primary of the name in the Redis URL"],
  [/^ERR unknown command/, "The Redis URL starts with redis+sentinel://, and this host is not a Sentinel"],
  ...SETTINGS_FAULTS,
];

/** What to tell the operator, or undefined if a later attempt may succeed with the same settings. */
export function explainSettingsFault(error: NodeJS.ErrnoException, faults = SETTINGS_FAULTS): string | undefined {
  return faults.find(([pattern]) => pattern.test(error.code ?? error.message))?.[1];
}

/** The same, for an error from a Sentinel. */
export function explainSentinelFault(error: NodeJS.ErrnoException): string | undefined {
  return explainSettingsFault(error, SENTINEL_FAULTS);
}
