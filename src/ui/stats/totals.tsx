import type { VNode } from "preact";
import type { StatsReply } from "../../contract/stats.ts";
import { compact, count, dollars, percent, plural, time } from "../format.ts";

export function Totals({ stats: { modes, since, estimatedDollars: costs } }: { stats: StatsReply }): VNode {
  const sum = (pick: (figures: StatsReply["modes"]["full"]) => number): number =>
    Object.values(modes).reduce((total, figures) => total + pick(figures), 0);
  const sent = sum((mode) => mode.tokens.total);
  const saved = sum((mode) => mode.tokensSaved);
  const prefixes = sum((mode) => mode.prefixes);
  const tiles = [
    ["Builds", count(sum((mode) => mode.builds)), `since ${time(since)}`],
    ["Tokens sent", compact(sent), `with ${plural(prefixes, "prefix", "prefixes")}`],
    ["Tokens saved", compact(saved), `${percent(saved / (sent + saved))} less than full mode throughout`],
    costs
      ? ["Prefix cost, estimated", dollars(costs.withModesAndCache), `${dollars(costs.withCacheOnly)} without modes`]
      : ["Prefix cost, estimated", "–", "no price is known"],
  ];
  return (
    <dl class="totals">
      {tiles.map(([label, figure, note]) => (
        <div key={label} class="card">
          <dt>{label}</dt>
          <dd class="figure">{figure}</dd>
          <dd class="hint">{note}</dd>
        </div>
      ))}
    </dl>
  );
}
