/**
 * A primary that Sentinels watch. The package's Sentinel client follows their word on which server that is, but commands
 * go over a connection of our own: that client makes them wait whenever it asks a Sentinel, even one that is frozen.
 */
import { CONNECT_MS, type Dialer } from "./dialer.ts";
import { openServer, type Server } from "./server.ts";
import { explainSentinelFault } from "./settings-faults.ts";
import { oneShard, type Shards } from "./shards.ts";
import { type RedisSettings, splitAddress } from "./url.ts";

/** Sentinels announce a failover at once. This is in case the announcement is missed. */
const ASK_EVERY_MS = 10_000;
/** The client's own connections are pinged, and dropped if they stay silent. Otherwise a frozen server would stall it. */
const PING_MS = 400;
const SILENT_MS = 1000;

export function followSentinels(dialer: Dialer, { name, login }: NonNullable<RedisSettings["sentinel"]>): Shards {
  const { library, settings, closed, report } = dialer;
  const socket = { ...dialer.socket, connectTimeout: SILENT_MS, socketTimeout: SILENT_MS };
  const sentinels = library.createSentinel({
    RESP: 2,
    name,
    sentinelRootNodes: settings.addresses.map(splitAddress),
    sentinelClientOptions: { ...login, socket, pingInterval: PING_MS },
    nodeClientOptions: { ...settings.login, socket, pingInterval: PING_MS },
    scanInterval: ASK_EVERY_MS,
    maxCommandRediscovers: Number.POSITIVE_INFINITY,
  });
  const firstAttempt = Promise.withResolvers<void>();
  let primary: { name: string; server: Server } | undefined;
  let failures = 0;

  function onFailure(cause: string, explanation?: string): void {
    // While a primary is known, builds need no Sentinel.
    if (primary) return;
    report({ state: "unreachable", cause }, explanation);
    firstAttempt.resolve();
  }

  // Sentinels name no primary while they take it to be down.
  const deadline = setTimeout(() => onFailure("NO_PRIMARY"), CONNECT_MS + SILENT_MS);

  sentinels.on("topology-change", ({ type, node }: { type: string; node: { host: string; port: number } }) => {
    const address = type === "MASTER_CHANGE" ? `${node.host}:${node.port}` : undefined;
    if (!address || address === primary?.name || closed.aborted) return;
    primary?.server.close();
    primary = { name: address, server: openServer(address, dialer, { node: address }) };
    firstAttempt.resolve(primary.server.tried);
  });
  // The client gives some errors twice, once as text.
  sentinels.on("error", (error: unknown) => {
    if (!(error instanceof Error)) return;
    const explanation = explainSentinelFault(error);
    if (explanation || ++failures >= settings.addresses.length) onFailure(dialer.causeOf(error), explanation);
  });
  closed.addEventListener("abort", () => void sentinels.destroy());
  // It tries until it is destroyed, and gives each failure as an event.
  sentinels.connect().catch(() => {});

  return oneShard(
    () => primary,
    firstAttempt.promise.finally(() => clearTimeout(deadline)),
  );
}
