/** A cluster, or a primary with Sentinels, as real processes on loopback. The benchmarks use this too. */
import { setTimeout as sleep } from "node:timers/promises";
import slotOf from "cluster-key-slot";
import { freePort, type LaunchedRedis, type LaunchOptions, launchRedis } from "./redis.ts";

const SLOTS = 16_384;
const HOST = "127.0.0.1";
/** A follower gets its first copy without the usual wait for other followers. */
const QUICK_SYNC = ["--repl-diskless-sync-delay", "0"];

export async function until(what: string, isDone: () => Promise<unknown>): Promise<void> {
  const deadline = performance.now() + 40_000;
  while (!(await isDone().catch(() => false))) {
    if (performance.now() > deadline) throw new Error(`Gave up waiting until ${what}.`);
    await sleep(30);
  }
}

const says = async (node: LaunchedRedis, text: string, ...command: string[]) =>
  String(await node.command(...command)).includes(text);

export const isPrimary = (node: LaunchedRedis) => says(node, "role:master", "INFO", "replication");
export const isInStep = (node: LaunchedRedis) => says(node, "master_link_status:up", "INFO", "replication");

function stopper(nodes: LaunchedRedis[]) {
  const stop = async () => void (await Promise.all(nodes.map((node) => node.stop())));
  return { stop, [Symbol.asyncDispose]: stop };
}

interface ClusterOptions extends LaunchOptions {
  /** Gives each primary a follower. */
  followers?: boolean;
  /** How long a node is silent before the others take it for dead. */
  timeoutMs?: number;
  args?: string[];
}

export type LaunchedCluster = Awaited<ReturnType<typeof launchCluster>>;

/** Three primaries, with a third of the slots each. */
export async function launchCluster({
  followers = false,
  timeoutMs = 15_000,
  args = [],
  ...options
}: ClusterOptions = {}) {
  const nodes: LaunchedRedis[] = [];
  const busPorts = new Map<LaunchedRedis, string>();
  const idOf = async (node: LaunchedRedis) => (await node.command("CLUSTER", "MYID")) as string;

  async function launchNode() {
    const bus = String(await freePort());
    const cluster = ["--cluster-enabled", "yes", "--cluster-port", bus, "--cluster-node-timeout", String(timeoutMs)];
    const apart = ["--cluster-require-full-coverage", "no", "--cluster-allow-replica-migration", "no"];
    const node = await launchRedis([...cluster, ...apart, ...QUICK_SYNC, ...args], options);
    busPorts.set(node, bus);
    nodes.push(node);
    return node;
  }

  /** Introduces a node to every other, which is quicker than gossip. */
  async function meet(node: LaunchedRedis) {
    for (const other of nodes.slice(0, nodes.indexOf(node)))
      await node.command("CLUSTER", "MEET", HOST, String(other.port), busPorts.get(other));
  }

  async function settled() {
    const ids = await Promise.all(nodes.map(idOf));
    for (const node of nodes) {
      for (const id of ids) await until("the nodes know each other", () => says(node, id, "CLUSTER", "NODES"));
      await until("every slot is known", () => says(node, `cluster_slots_ok:${SLOTS}`, "CLUSTER", "INFO"));
      await until("the cluster is up", () => says(node, "cluster_state:ok", "CLUSTER", "INFO"));
    }
  }

  const edge = (index: number) => Math.ceil((index * SLOTS) / 3);
  try {
    for (let i = 0; i < (followers ? 6 : 3); i++) await launchNode();
    for (const [i, node] of nodes.entries()) {
      await node.command("CLUSTER", "SET-CONFIG-EPOCH", String(i + 1));
      if (i < 3) await node.command("CLUSTER", "ADDSLOTSRANGE", String(edge(i)), String(edge(i + 1) - 1));
    }
    for (const node of nodes) await meet(node);
    await settled();
    for (const [i, node] of nodes.slice(3).entries()) await node.command("CLUSTER", "REPLICATE", await idOf(nodes[i]));
    for (const follower of nodes.slice(3)) await until("a follower is in step", () => isInStep(follower));
    const followersKnownTo = async (node) => String(await node.command("CLUSTER", "NODES")).split("slave").length - 1;
    for (const node of nodes)
      await until("the followers are known", async () => (await followersKnownTo(node)) === nodes.length - 3);
  } catch (error) {
    await stopper(nodes).stop();
    throw error;
  }

  return {
    /** It names one node, as a managed service's does. */
    url: nodes[0].url,
    nodes,
    /** As they were at the start. */
    primaries: nodes.slice(0, 3),
    followers: nodes.slice(3),
    /** Which of `primaries` had this Redis key at the start. */
    shardOf: (key: string) => Math.floor((slotOf(key) * 3) / SLOTS),

    /** A new primary with no slots. */
    async addPrimary() {
      const node = await launchNode();
      await meet(node);
      await settled();
      return node;
    },

    /** Moves a slot as `redis-cli --cluster reshard` does. `midway` runs when the keys have gone ahead of the slot. */
    async moveSlot(number: number, from: LaunchedRedis, to: LaunchedRedis, midway?: () => Promise<unknown>) {
      const [slot, target] = [String(number), await idOf(to)];
      await to.command("CLUSTER", "SETSLOT", slot, "IMPORTING", await idOf(from));
      await from.command("CLUSTER", "SETSLOT", slot, "MIGRATING", target);
      const keys = (await from.command("CLUSTER", "GETKEYSINSLOT", slot, "10000")) as string[];
      if (keys.length > 0) await from.command("MIGRATE", HOST, String(to.port), "", "0", "5000", "KEYS", ...keys);
      await midway?.();
      for (const node of [to, from]) await node.command("CLUSTER", "SETSLOT", slot, "NODE", target);
    },
    ...stopper(nodes),
  };
}

interface SentinelOptions extends LaunchOptions {
  sentinelPassword?: string;
  /** How long the primary is silent before the Sentinels take it for dead. */
  timeoutMs?: number;
  /** Without it there is one Sentinel and no follower, which starts at once. */
  canFailOver?: boolean;
}

export type LaunchedSentinels = Awaited<ReturnType<typeof launchSentinels>>;

/** A primary that Sentinels know as `main`. */
export async function launchSentinels(options: SentinelOptions = {}) {
  const { canFailOver = false, timeoutMs = 30_000, sentinelPassword, password, tls } = options;
  const servers: LaunchedRedis[] = [];
  const sentinels: LaunchedRedis[] = [];
  const nodes: LaunchedRedis[] = [];
  async function launch(kind: LaunchedRedis[], args: string[], more: LaunchOptions) {
    const node = await launchRedis(args, { tls, ...more });
    kind.push(node);
    nodes.push(node);
    return node;
  }

  try {
    const settings = [...QUICK_SYNC, ...(password ? ["--requirepass", password, "--masterauth", password] : [])];
    const { port } = await launch(servers, settings, { password });
    if (canFailOver) {
      const follower = await launch(servers, settings, { password });
      await follower.command("REPLICAOF", HOST, String(port));
      await until("the follower is in step", () => isInStep(follower));
    }
    const sentinel = [
      `sentinel monitor main ${HOST} ${port} ${canFailOver ? 2 : 1}`,
      `sentinel down-after-milliseconds main ${timeoutMs}`,
      "sentinel failover-timeout main 3000",
      password ? `sentinel auth-pass main ${password}` : "",
      sentinelPassword ? `requirepass ${sentinelPassword}` : "",
    ];
    for (let i = 0; i < (canFailOver ? 3 : 1); i++)
      await launch(sentinels, [], { sentinel, password: sentinelPassword });
    const known = `slaves=${servers.length - 1},sentinels=${sentinels.length}`;
    for (const node of sentinels)
      await until("the Sentinels know the set", () => says(node, known, "INFO", "sentinel"));
  } catch (error) {
    await stopper(nodes).stop();
    throw error;
  }

  const hosts = sentinels.map(({ port }) => `${HOST}:${port}`).join();
  return { url: `redis${tls ? "s" : ""}+sentinel://${hosts}/main`, servers, sentinels, ...stopper(nodes) };
}
