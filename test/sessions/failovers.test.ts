import { expect, it } from "vitest";
import { buildThroughClusterFaults, buildThroughSentinelFaults } from "./failovers.ts";
import { describeRedis } from "./harness.ts";

const TRIAL = { sessions: 60, phaseMs: 200, restMs: 40, slots: 20, everyFault: false };

describeRedis("two replicas fail no build and change no mode", () => {
  it.each([
    ["through a cluster's failover and resharding", buildThroughClusterFaults],
    ["through a failover by Sentinels", buildThroughSentinelFaults],
  ])("%s", { timeout: 180_000 }, async (_, buildThrough) => {
    const phases = await buildThrough(TRIAL);
    expect(phases.filter(({ failed, changed }) => failed + changed > 0)).toEqual([]);
    expect(phases[1].degraded).toBeGreaterThan(0);
  });
});
