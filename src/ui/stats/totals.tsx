import type { VNode } from "preact";
import type { BillFigures, StatsReply } from "../../contract/stats.ts";
import { compact, count, dollars, percent, plural, relative, time } from "../format.ts";
import { type Basis, BasisTag } from "./basis.tsx";
import { buildsOf, pricedCalls, readShare, sumOf } from "./figures.ts";

interface Tile {
  label: string;
  basis?: Basis;
  /** Undefined where it is not known. */
  figure: string | undefined;
  note: string;
}

function Tiles({ label, tiles }: { label: string; tiles: Tile[] }): VNode {
  return (
    <section aria-label={label}>
      <dl class="totals">
        {tiles.map(({ label, basis, figure, note }) => (
          <div key={label} class="card">
            <dt>
              {label} {basis && <BasisTag basis={basis} />}
            </dt>
            <dd class="figure">{figure ?? "–"}</dd>
            <dd class="hint">{note}</dd>
          </div>
        ))}
      </dl>
    </section>
  );
}

export function BillTotals({ bill }: { bill: BillFigures }): VNode {
  const { reported, withOnePrompt, misses, unpriced } = bill;
  const priced = pricedCalls(bill);
  const money = (amount: number): string | undefined => (priced > 0 ? dollars(amount) : undefined);
  const calls = plural(reported.calls, "call");
  const share = readShare(bill);
  const tiles: Tile[] = [
    {
      label: "Input bill",
      basis: "reported",
      figure: money(reported.dollars),
      note: unpriced.calls > 0 ? `for ${count(priced)} of ${calls}` : `for ${calls}`,
    },
    {
      label: "With one prompt",
      basis: "estimate",
      figure: money(withOnePrompt.dollars),
      note: priced > 0 ? `the bill is ${relative(reported.dollars, withOnePrompt.dollars)}` : "no price is known",
    },
    {
      label: "Read from the cache",
      basis: "reported",
      figure: share === undefined ? undefined : percent(share),
      note: `${compact(reported.tokens.read)} tokens; ${compact(reported.tokens.written)} written`,
    },
    {
      label: "Lost to misses",
      basis: "estimate",
      figure: money(sumOf(misses, (miss) => miss.dollars)),
      note: `in ${plural(
        sumOf(misses, (miss) => miss.calls),
        "call",
      )}`,
    },
  ];
  return <Tiles label="Totals of the bill" tiles={tiles} />;
}

export function BuildTotals({ stats }: { stats: StatsReply }): VNode {
  const { modes, since, estimatedDollars: costs } = stats;
  const sent = sumOf(modes, (mode) => mode.tokens.total);
  const saved = sumOf(modes, (mode) => mode.tokensSaved);
  const prefixes = sumOf(modes, (mode) => mode.prefixes);
  const tiles: Tile[] = [
    { label: "Builds", figure: count(buildsOf(stats)), note: `since ${time(since)}` },
    { label: "Tokens sent", figure: compact(sent), note: `with ${plural(prefixes, "prefix", "prefixes")}` },
    {
      label: "Tokens saved",
      figure: compact(saved),
      note: `${percent(saved / (sent + saved || 1))} less than full mode throughout`,
    },
    {
      label: "Tools and prefixes",
      basis: "estimate",
      figure: costs ? dollars(costs.withModesAndCache) : undefined,
      note: costs ? `${dollars(costs.withCacheOnly)} with one prompt` : "no price is known",
    },
  ];
  return <Tiles label="Totals of builds" tiles={tiles} />;
}

export function NoReports(): VNode {
  return (
    <p class="card no-reports">
      <strong>No usage has been reported, so every dollar here is an estimate.</strong> To see the bill and its cache
      misses, pass each provider's <code>usage</code> to <code>reportUsage</code> or <code>POST /usage</code>.
    </p>
  );
}
