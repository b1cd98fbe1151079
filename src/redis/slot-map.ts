/** Asks a cluster which primary has each of its slots. */
import { CONNECT_MS, type Dialer } from "./dialer.ts";
import { splitAddress } from "./url.ts";

export interface SlotMap {
  /** The address of each slot's primary. A slot that no node serves is left empty. */
  owners: string[];
  /** Every node, with the followers. */
  nodes: string[];
}

/** Rejects with what the node or its socket said. */
export async function askSlotMap(address: string, dialer: Dialer): Promise<SlotMap> {
  const { library, settings } = dialer;
  const socket = { ...dialer.socket, socketTimeout: CONNECT_MS, signal: dialer.closed };
  const asked = splitAddress(address);
  const cluster = library.createCluster({
    RESP: 2,
    rootNodes: [{ socket: asked }],
    defaults: { ...settings.login, socket },
    minimizeConnections: true,
    useReplicas: true,
  });
  // `connect` itself says only that no node was available.
  let cause: Error | undefined;
  cluster.on("error", (error: Error) => {
    cause ??= error;
  });
  try {
    await cluster.connect();
    // A node with no host is reached at the host that was asked.
    const addressOf = ({ host, port }: { host: string; port: number }): string => `${host || asked.host}:${port}`;
    const addresses = new Map([...cluster.masters, ...cluster.replicas].map((node) => [node, addressOf(node)]));
    return {
      owners: cluster.slots.map(({ master }) => addresses.get(master) as string),
      nodes: [...addresses.values()],
    };
  } catch (error) {
    throw cause ?? error;
  } finally {
    cluster.destroy();
  }
}
