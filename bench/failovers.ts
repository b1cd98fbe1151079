/** Two replicas on a cluster, then on a primary with Sentinels, while nodes fail and slots move. */
import { buildThroughClusterFaults, buildThroughSentinelFaults, type Trial } from "../test/sessions/failovers.ts";
import type { Phase } from "../test/sessions/faults.ts";
import { table } from "./support/report.ts";

const TRIAL: Trial = { sessions: 2000, phaseMs: 2000, slots: 1000, everyFault: true };

function report(title: string, phases: Phase[]): void {
  const row = table(
    title,
    "Phase",
    "Builds",
    "From memory",
    "Of those, on healthy shards",
    "Failed",
    "Mode changed",
    "Slowest (ms)",
  );
  for (const { name, builds, degraded, bystanders, failed, changed, slowestMs } of phases)
    row(
      name,
      ...[builds, degraded, bystanders, failed, changed, Math.round(slowestMs)].map((n) => n.toLocaleString("en-US")),
    );
  const broken = phases.find(({ failed, changed }) => failed + changed > 0);
  if (broken) throw new Error(`${broken.name}: ${broken.failed} builds failed, and ${broken.changed} changed mode.`);
}

export async function cluster(): Promise<void> {
  report("Three primaries, each with a follower", await buildThroughClusterFaults(TRIAL));
}

export async function sentinel(): Promise<void> {
  report("A primary, a follower and three Sentinels", await buildThroughSentinelFaults(TRIAL));
}
