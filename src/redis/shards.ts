import { OFFLINE } from "./failure.ts";
import type { Server } from "./server.ts";

/** Where keys are. A shard goes by the address of its primary, so after a failover it has a new name. */
export interface Shards {
  isCluster: boolean;
  /** In the same order on every replica. Empty until a primary is known. */
  names(): readonly string[];
  nameOf(key: string): string | undefined;
  /** Sends a command to the shard that has its key. */
  send<T>(key: string, command: string[]): Promise<T>;
  /** Sends a command that has no key. */
  sendTo<T>(shard: string, command: string[]): Promise<T>;
  /** Resolves after the first attempt to reach each primary, whatever came of it. */
  tried: Promise<void>;
}

/** The name of the one shard that the URL itself leads to. Replicas may know that server by different addresses. */
export const ONLY_SHARD = "";

/** All keys on one primary, which may change. */
export function oneShard(primary: () => { name: string; server: Server } | undefined, tried: Promise<void>): Shards {
  const send = <T>(_: string, command: string[]): Promise<T> =>
    primary()?.server.send<T>(command) ?? Promise.reject(OFFLINE);
  return {
    isCluster: false,
    names() {
      const name = primary()?.name;
      return name === undefined ? [] : [name];
    },
    nameOf: () => primary()?.name,
    send,
    sendTo: send,
    tried,
  };
}
