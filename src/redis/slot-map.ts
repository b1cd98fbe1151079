/** Asks a cluster which primary has each of its slots. */
import { CONNECT_MS, type Dialer } from "./dialer.ts";
import { splitAddress } from "./url.ts";

export interface SlotMap {
  /** The address of each slot's primary. A slot that no node serves is left empty. */
  owners: string[];
  /** Every node, with the followers. */
  nodes: string[];
}

/** The function asks the given nodes in turn until one answers, and gives undefined if none does. Calls must not overlap. */
export function createSlotMapReader(
  dialer: Dialer,
  onError: (error: Error) => void,
): (addresses: string[]) => Promise<SlotMap | undefined> {
  const { library, settings } = dialer;
  const socket = { ...dialer.socket, socketTimeout: CONNECT_MS };
  // One client serves every reading, since making one holds up the event loop.
  const rootNodes: { socket: { host: string; port: number } }[] = [];
  const cluster = library.createCluster({
    RESP: 2,
    rootNodes,
    defaults: { ...settings.login, socket },
    minimizeConnections: true,
    useReplicas: true,
  });
  cluster.on("error", onError);
  dialer.closed.addEventListener("abort", () => cluster.destroy());
  // A node that names no host for itself is reached at the URL's.
  const urlHost = splitAddress(settings.addresses[0] as string).host;
  const addressOf = ({ host, port }: { host: string; port: number }): string => `${host || urlHost}:${port}`;

  return async (addresses) => {
    rootNodes.splice(0, rootNodes.length, ...addresses.map((address) => ({ socket: splitAddress(address) })));
    // `onError` is told why.
    if (!(await cluster.connect().catch(() => undefined))) return undefined;
    const nodes = new Map([...cluster.masters, ...cluster.replicas].map((node) => [node, addressOf(node)]));
    const owners = cluster.slots.map(({ master }) => nodes.get(master) as string);
    cluster.destroy();
    return { owners, nodes: [...nodes.values()] };
  };
}
