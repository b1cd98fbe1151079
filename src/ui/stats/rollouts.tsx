import type { VNode } from "preact";
import type { RolloutStats } from "../../contract/stats.ts";
import { percent } from "../format.ts";
import { MissesChart } from "./bill.tsx";
import { Comparison, type Side } from "./comparison.tsx";
import { Gaps, gapsOf } from "./gaps.tsx";
import { BillTotals, NoReports } from "./totals.tsx";

/** Both sides of each rollout, by an id that can stand in the address. An agent's id is a folder's name, so it has no slash. */
export function sidesOf(rollouts: readonly RolloutStats[]): Map<string, Side> {
  return new Map(
    rollouts.flatMap(({ agent, to, stayed, moved }): [string, Side][] => [
      [`${agent}/${to}/stayed`, { ...stayed, name: `${agent}, not moved to ${to}` }],
      [`${agent}/${to}/moved`, { ...moved, name: `${agent}, moved to ${to}` }],
    ]),
  );
}

export function Rollouts({ rollouts }: { rollouts: readonly RolloutStats[] }): VNode | null {
  if (rollouts.length === 0) return null;
  return (
    <div class="comparisons">
      {rollouts.map(({ agent, to, share, stayed, moved }) => (
        <Comparison
          key={`${agent}/${to}`}
          title={`Rollout from ${agent} to ${to}`}
          note={share === null ? "It is over" : `${percent(share)} of sessions are moved`}
          sides={[
            { ...stayed, name: agent },
            { ...moved, name: to },
          ]}
        />
      ))}
    </div>
  );
}

/** The service keeps less for a side than for an agent: its bill, and no advice or prefixes. */
export function SideReport({ side: { bill, builds }, partial }: { side: Side; partial: boolean }): VNode {
  return (
    <>
      <Gaps gaps={gapsOf(bill, builds, partial)} />
      {bill.reported.calls > 0 ? (
        <>
          <BillTotals bill={bill} />
          <MissesChart bill={bill} />
        </>
      ) : (
        <NoReports />
      )}
    </>
  );
}
