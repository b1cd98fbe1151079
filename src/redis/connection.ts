/** Redis as the stores see it, whether it is one server, a primary that Sentinels watch, or a cluster. */
import { hash } from "node:crypto";
import { followCluster } from "./cluster.ts";
import { type ConnectOptions, createDialer, type Dialer } from "./dialer.ts";
import type { RedisFailure } from "./failure.ts";
import { followSentinels } from "./sentinel.ts";
import { openServer } from "./server.ts";
import { ONLY_SHARD, oneShard, type Shards } from "./shards.ts";
import { readUrl } from "./url.ts";

export type { ConnectOptions, RedisEvent } from "./dialer.ts";

export interface Script {
  source: string;
  sha: string;
}

export function lua(source: string): Script {
  return { source, sha: hash("sha1", source) };
}

/** Commands reject with a `RedisFailure`. One that fails for want of a reply may still be carried out. */
export interface Redis {
  /** The command's first argument is its key. */
  send<T>(command: string[]): Promise<T>;
  /** A script is given one key, so that no atomic step spans two. */
  run<T>(script: Script, key: string, args: string[]): Promise<T>;
  readonly shards: Omit<Shards, "send" | "tried">;
  close(): void;
}

/**
 * Rejects if the first attempt shows that the settings are wrong. Otherwise it resolves after that attempt, whatever
 * came of it, and goes on trying until it is closed.
 */
export async function connectRedis(url: string, options: ConnectOptions = {}): Promise<Redis> {
  const dialer = await createDialer(readUrl(url), options);
  let shards = findShards(dialer, (cluster) => {
    shards = cluster;
  });
  await shards.tried;
  // By now the one server may have turned out to be a node of a cluster.
  await shards.tried;
  dialer.finishStart();

  return {
    send: (command) => shards.send(command[1] ?? "", command),
    run: <T>({ source, sha }: Script, key: string, args: string[]) =>
      shards.send<T>(key, ["EVALSHA", sha, "1", key, ...args]).catch((error: RedisFailure) => {
        if (error.code !== "NOSCRIPT") throw error;
        return shards.send<T>(key, ["EVAL", source, "1", key, ...args]);
      }),
    get shards() {
      return shards;
    },
    close: dialer.close,
  };
}

/** A URL with one host does not say whether that is a cluster's. The server does, whenever it first answers. */
function findShards(dialer: Dialer, onCluster: (cluster: Shards) => void): Shards {
  const { sentinel, addresses } = dialer.settings;
  if (sentinel) return followSentinels(dialer, sentinel);
  if (addresses.length > 1) return followCluster(dialer);
  const server = openServer(addresses[0] as string, dialer, {
    onCluster() {
      onCluster(followCluster(dialer));
      server.close();
    },
  });
  const primary = { name: ONLY_SHARD, server };
  return oneShard(() => primary, server.tried);
}
