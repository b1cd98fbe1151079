/**
 * A Redis Cluster. The package's cluster client finds the primaries, but commands go over a connection of our own to
 * each: that client cannot give up on one frozen node, and would keep its commands waiting even after a failover.
 */
import { setTimeout as sleep } from "node:timers/promises";
import slotOf from "cluster-key-slot";
import { type Dialer, RETRY_MS } from "./dialer.ts";
import { OFFLINE, RedisFailure } from "./failure.ts";
import { openServer, type Server } from "./server.ts";
import { explainSettingsFault } from "./settings-faults.ts";
import type { Shards } from "./shards.ts";
import { createSlotMapReader } from "./slot-map.ts";

/** How often the slot map is read while nothing is wrong. A replica with no calls finds a new shard this way. */
const REFRESH_MS = 5000;
const MOST_REDIRECTS = 5;

export function followCluster(dialer: Dialer): Shards {
  const { settings, closed, report, causeOf } = dialer;
  const owners: string[] = [];
  /** The distinct `owners`, worked out when they are needed. */
  let primaries: string[] | undefined;
  let knownNodes: string[] = [];
  const servers = new Map<string, { server: Server; neededAt: number }>();
  let refreshAt = 0;

  function names(): string[] {
    primaries ??= [...new Set(owners)].filter(Boolean);
    return primaries;
  }

  /** Connects to the node if need be, and keeps the connection open for a while. */
  function need(address: string): Server {
    const server = servers.get(address)?.server ?? openServer(address, dialer, { node: address });
    servers.set(address, { server, neededAt: performance.now() });
    return server;
  }

  const connectedPrimaries = (): string[] => names().filter((name) => servers.get(name)?.server.isConnected());

  const readSlotMap = createSlotMapReader(dialer, (error) => {
    // Once there are primaries, their own connections say what is wrong.
    if (names().length === 0) report({ state: "unreachable", cause: causeOf(error) }, explainSettingsFault(error));
  });

  async function refresh(): Promise<void> {
    refreshAt = performance.now() + REFRESH_MS;
    const connected = connectedPrimaries();
    const map = await readSlotMap(
      connected.length > 0 ? connected : [...new Set([...settings.addresses, ...knownNodes])],
    );
    if (!map?.nodes.length) {
      if (map) report({ state: "refusing", cause: "CLUSTERDOWN" });
      refreshAt = 0;
      return;
    }
    // A slot that has no primary now stays with its last one, so that its sessions count as out of reach, not as gone.
    map.owners.forEach((address, slot) => {
      owners[slot] = address;
    });
    knownNodes = map.nodes;
    primaries = undefined;
    names().forEach(need);
    // A former primary's connection is not closed at once, since commands may still be under way on it.
    for (const [address, { server, neededAt }] of servers) {
      if (names().includes(address) || performance.now() < neededAt + REFRESH_MS) continue;
      server.close();
      servers.delete(address);
    }
  }

  async function keepRefreshing(): Promise<void> {
    while (!closed.aborted) {
      if (performance.now() >= refreshAt || connectedPrimaries().length < names().length) await refresh();
      await sleep(RETRY_MS, undefined, { ref: false });
    }
  }

  function sendTo<T>(shard: string | undefined, command: string[]): Promise<T> {
    return servers.get(shard ?? "")?.server.send<T>(command) ?? Promise.reject(OFFLINE);
  }

  /** `MOVED` says that a slot has a new primary. `ASK` says that the slot is on its way, and this key has gone ahead. */
  async function follow<T>(error: unknown, command: string[], redirects: number): Promise<T> {
    if (!(error instanceof RedisFailure)) throw error;
    if (error.code === "MOVED" || error.code === "CLUSTERDOWN") refreshAt = 0;
    if (!error.redirect || redirects === MOST_REDIRECTS) throw error;
    const { slot, address } = error.redirect;
    const server = need(address);
    if (error.code === "MOVED") {
      owners[slot] = address;
      primaries = undefined;
    } else {
      // It holds for the next command on the connection alone. If it fails, so does that.
      server.send(["ASKING"]).catch(() => {});
    }
    return server.send<T>(command).catch((next) => follow<T>(next, command, redirects + 1));
  }

  const tried = refresh().then(async () => {
    await Promise.all(names().map((name) => need(name).tried));
  });
  void tried.then(keepRefreshing);
  return {
    isCluster: true,
    names,
    nameOf: (key) => owners[slotOf(key)],
    send: <T>(key: string, command: string[]) =>
      sendTo<T>(owners[slotOf(key)], command).catch((error) => follow<T>(error, command, 0)),
    sendTo,
    tried,
  };
}
