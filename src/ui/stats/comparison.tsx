import type { VNode } from "preact";
import type { RolloutSide, StatsReply } from "../../contract/stats.ts";
import { count, dollars, percent, relative } from "../format.ts";
import { Card, Scroller } from "../parts/card.tsx";
import { type Basis, BasisTag } from "./basis.tsx";
import { buildsOf, pricedCalls, readShare, sumOf } from "./figures.ts";

/** Some traffic, with its name: one tenant's, or one side of a rollout. */
export type Side = RolloutSide & { name: string };

export function sideOfTenant(stats: StatsReply): Side {
  const [builds, total] = [buildsOf(stats), sumOf(stats.modes, (mode) => mode.tokens.total)];
  const { tenant, bill, estimatedDollars } = stats;
  return { name: tenant ?? "Default tenant", builds, tokens: { total, mean: total / builds }, bill, estimatedDollars };
}

interface Measure {
  label: string;
  basis?: Basis;
  /** Undefined where the side has nothing to measure. */
  of(side: Side): number | undefined;
  format(amount: number): string;
  /** It does not grow with the amount of traffic, so it is fair to say by how much two sides differ. */
  isRate?: true;
}

const per = (amount: number | undefined, units: number): number | undefined =>
  amount !== undefined && units > 0 ? amount / units : undefined;

const MEASURES: Measure[] = [
  { label: "Builds", of: (it) => it.builds, format: count },
  { label: "Tokens a build", of: (it) => per(it.tokens.total, it.builds), format: count, isRate: true },
  {
    label: "Tools and prefix, 1,000 builds",
    basis: "estimate",
    of: (it) => per(it.estimatedDollars?.withModesAndCache, (it.builds - it.bill.unpriced.builds) / 1000),
    format: dollars,
    isRate: true,
  },
  { label: "Calls", basis: "reported", of: (it) => it.bill.reported.calls, format: count },
  {
    label: "Input bill",
    basis: "reported",
    of: ({ bill }) => (pricedCalls(bill) > 0 ? bill.reported.dollars : undefined),
    format: dollars,
  },
  {
    label: "Input bill, 1,000 calls",
    basis: "reported",
    of: ({ bill }) => per(bill.reported.dollars, pricedCalls(bill) / 1000),
    format: dollars,
    isRate: true,
  },
  { label: "Read from the cache", basis: "reported", of: (it) => readShare(it.bill), format: percent },
  {
    label: "Calls that missed the cache",
    basis: "estimate",
    of: ({ bill }) =>
      per(
        sumOf(bill.misses, (miss) => miss.calls),
        bill.reported.calls,
      ),
    format: percent,
  },
];

export function Comparison({ title, note, sides }: { title: string; note?: string; sides: [Side, Side] }): VNode {
  return (
    <Card title={title} class="figure-table comparison" aside={<span class="hint">{note}</span>}>
      <Scroller label={`${title}, side by side`}>
        <table>
          <thead>
            <tr>
              <td />
              {sides.map(({ name, bill: { unpriced } }, index) => (
                <th key={index} scope="col" class="number">
                  {unpriced.calls + unpriced.builds > 0 && (
                    <span class="tag warn" title={`The dollars leave out ${unpriced.models.join(", ")}`}>
                      partial
                    </span>
                  )}{" "}
                  {name}
                </th>
              ))}
              <th scope="col" class="number">
                The second is
              </th>
            </tr>
          </thead>
          <tbody>
            {MEASURES.map(({ label, basis, of, format, isRate }) => {
              const [first, second] = sides.map(of);
              return (
                <tr key={label}>
                  <th scope="row">
                    {label} {basis && <BasisTag basis={basis} />}
                  </th>
                  <td class="number">{first === undefined ? "–" : format(first)}</td>
                  <td class="number">{second === undefined ? "–" : format(second)}</td>
                  <td class="number">
                    {isRate && first !== undefined && second !== undefined && relative(second, first)}
                  </td>
                </tr>
              );
            })}
          </tbody>
        </table>
      </Scroller>
    </Card>
  );
}
