import type { VNode } from "preact";
import type { StatsReply } from "../../contract/stats.ts";
import { Empty } from "../parts/card.tsx";
import { AdviceList, saysModesLose } from "./advice.tsx";
import { BillTable, MissesChart } from "./bill.tsx";
import { CausesChart, CostChart, MeansChart, TokensChart } from "./charts.tsx";
import { buildsOf } from "./figures.ts";
import { Gaps, gapsOf } from "./gaps.tsx";
import { Prefixes } from "./prefixes.tsx";
import { Rollouts } from "./rollouts.tsx";
import { BillTotals, BuildTotals, NoReports } from "./totals.tsx";

export function Report({ stats }: { stats: StatsReply }): VNode {
  const { bill } = stats;
  const builds = buildsOf(stats);
  const hasReports = bill.reported.calls > 0;
  const gaps = <Gaps gaps={gapsOf(bill, builds, stats.partial)} />;
  if (builds === 0 && !hasReports) {
    return (
      <>
        {gaps}
        <div class="card">
          <Empty title="No builds yet">
            Each call to <code>/build</code> is counted here. Previews are not.
          </Empty>
        </div>
      </>
    );
  }

  const advice = <AdviceList advice={bill.advice} />;
  const modesLose = bill.advice.some(saysModesLose);
  return (
    <>
      {modesLose && advice}
      {gaps}
      {hasReports ? <BillTotals bill={bill} /> : <NoReports />}
      {!modesLose && advice}
      <Rollouts rollouts={stats.rollouts} />
      {hasReports && (
        <div class="bill">
          <BillTable bill={bill} />
          <MissesChart bill={bill} />
        </div>
      )}
      <h2 class="part">From builds alone</h2>
      <BuildTotals stats={stats} />
      <div class="charts">
        <TokensChart modes={stats.modes} />
        <MeansChart modes={stats.modes} />
        <CostChart costs={stats.estimatedDollars} />
        <CausesChart changes={stats.changes} />
      </div>
      <Prefixes prefixes={stats.prefixes} />
    </>
  );
}
