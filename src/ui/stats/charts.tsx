import type { VNode } from "preact";
import { CHANGE_CAUSES, MODES } from "../../contract/codes.ts";
import type { EstimatedDollars, StatsReply } from "../../contract/stats.ts";
import { CAUSES } from "../causes.ts";
import { compact, count, dollars, plural } from "../format.ts";
import { Card, Empty } from "../parts/card.tsx";
import { BarChart } from "./bar-chart.tsx";
import { BasisTag } from "./basis.tsx";

export function TokensChart({ modes }: Pick<StatsReply, "modes">): VNode {
  const bars = MODES.map((mode) => {
    const { tokens, tokensSaved } = modes[mode];
    const figures = (
      <>
        <b>{compact(tokens.total)}</b> sent, {compact(tokensSaved)} saved
      </>
    );
    return { label: mode, tone: mode, value: tokens.total, extra: tokensSaved, figures };
  });
  return (
    <Card title="Tokens sent and saved" aside={<span class="hint">Stripes are what full mode would have added</span>}>
      <BarChart bars={bars} />
    </Card>
  );
}

export function MeansChart({ modes }: Pick<StatsReply, "modes">): VNode {
  const bars = MODES.map((mode) => {
    const { tokens, builds } = modes[mode];
    const figures = (
      <>
        <b>{count(tokens.mean)}</b> over {plural(builds, "build")}
      </>
    );
    return { label: mode, tone: mode, value: tokens.mean, figures };
  });
  return (
    <Card title="Mean tokens a build">
      <BarChart bars={bars} />
    </Card>
  );
}

const COSTS: [keyof EstimatedDollars, string][] = [
  ["withNeither", "One prompt, no cache"],
  ["withModesOnly", "Modes, no cache"],
  ["withCacheOnly", "One prompt, cached"],
  ["withModesAndCache", "Modes, cached"],
];

export function CostChart({ costs }: { costs: EstimatedDollars | null }): VNode {
  return (
    <Card
      title="What tools and prefixes cost"
      aside={
        <span class="hint">
          Taking each build for one call <BasisTag basis="estimate" />
        </span>
      }
    >
      {costs ? (
        <BarChart
          bars={COSTS.map(([field, label]) => ({
            label,
            value: costs[field],
            tone: field === "withModesAndCache" ? "actual" : undefined,
            figures: <b>{dollars(costs[field])}</b>,
          }))}
        />
      ) : (
        <Empty title="No price is known">No build named a model with a list price.</Empty>
      )}
    </Card>
  );
}

export function CausesChart({ changes }: Pick<StatsReply, "changes">): VNode {
  const bars = CHANGE_CAUSES.filter((cause) => changes[cause] > 0)
    .map((cause) => ({ label: CAUSES[cause], value: changes[cause], figures: <b>{count(changes[cause])}</b> }))
    .sort((a, b) => b.value - a.value);
  return (
    <Card title="Why prompts changed" aside={<span class="hint">Builds that differed from the session's last</span>}>
      {bars.length > 0 ? <BarChart bars={bars} /> : <Empty title="None did">Every session has kept its text.</Empty>}
    </Card>
  );
}
