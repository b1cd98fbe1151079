/** Failovers and a resharding under steady builds, for a test's short run and the benchmarks' long one. */
import { setTimeout as sleep } from "node:timers/promises";
import type { LaunchedRedis } from "../support/redis.ts";
import { isInStep, isPrimary, launchCluster, launchSentinels, until } from "../support/redis-sets.ts";
import { buildWhile, type Load, type Phase } from "./faults.ts";
import { withFleetOn } from "./fleet.ts";

export interface Trial extends Load {
  /** How many slots move to a new primary. */
  slots: number;
  /** Without it, one primary fails, by freezing. */
  everyFault: boolean;
}

const TIMEOUT_MS = 1000;

const promoted = (node: LaunchedRedis) => () => until("a follower is promoted", () => isPrimary(node));

export async function buildThroughClusterFaults({ slots, everyFault, ...load }: Trial): Promise<Phase[]> {
  const cluster = await launchCluster({ followers: true, timeoutMs: TIMEOUT_MS });
  const { primaries, followers } = cluster;
  const isOn = (shard: number) => (key: string) => cluster.shardOf(`promptgate:session:${key}`) === shard;

  return withFleetOn(cluster, (fleet) =>
    buildWhile(fleet, load, async ({ begin, outage }) => {
      // This is the one node that the URL names.
      await outage("A primary frozen; its follower takes over", primaries[0].freeze, promoted(followers[0]), isOn(0));
      primaries[0].thaw();
      await until("the old primary follows", () => isInStep(primaries[0]));
      if (everyFault) {
        await outage("A primary killed; its follower takes over", primaries[1].kill, promoted(followers[1]), isOn(1));
        await primaries[1].restart();
        await until("the old primary follows", () => isInStep(primaries[1]));
        const handBack = () => primaries[0].command("CLUSTER", "FAILOVER");
        await outage("A planned failover", handBack, promoted(primaries[0]), isOn(0));
      }
      begin(`${slots} slots move to a new primary`, () => false);
      const added = await cluster.addPrimary();
      for (let i = 1; i <= slots; i++) await cluster.moveSlot(16_384 - i, primaries[2], added);
      await sleep(load.phaseMs);
    }),
  );
}

export async function buildThroughSentinelFaults({ everyFault, ...load }: Trial): Promise<Phase[]> {
  const set = await launchSentinels({ canFailOver: true, timeoutMs: TIMEOUT_MS });
  const { servers, sentinels } = set;
  const all = (action: "kill" | "restart") => () => Promise.all(sentinels.map((node) => node[action]()));

  async function rejoin(server: LaunchedRedis) {
    await until("the old primary follows", () => isInStep(server));
    // Sentinels promote no follower until they have seen it in step.
    const followers = async (node: LaunchedRedis) => String(await node.command("SENTINEL", "REPLICAS", "main"));
    for (const node of sentinels)
      await until("the Sentinels see it", async () =>
        /flags,slave,.*master-link-status,ok/.test(await followers(node)),
      );
  }

  return withFleetOn(set, (fleet) =>
    buildWhile(fleet, load, async ({ outage }) => {
      await outage("The primary frozen; its follower takes over", servers[0].freeze, promoted(servers[1]));
      if (!everyFault) return;
      servers[0].thaw();
      await rejoin(servers[0]);
      await outage("The primary killed; its follower takes over", servers[1].kill, promoted(servers[0]));
      await servers[1].restart();
      await rejoin(servers[1]);
      await outage(
        "A planned failover",
        () => sentinels[0].command("SENTINEL", "FAILOVER", "main"),
        () => rejoin(servers[0]),
      );
      await outage("One Sentinel frozen", sentinels[0].freeze, sentinels[0].thaw, () => false);
      await outage("Every Sentinel killed", all("kill"), all("restart"), () => false);
    }),
  );
}
