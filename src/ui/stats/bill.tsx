import type { VNode } from "preact";
import { MISS_CAUSES } from "../../contract/codes.ts";
import type { Bill, BillFigures } from "../../contract/stats.ts";
import { CAUSES } from "../causes.ts";
import { compact, count, dollars, percent, plural, relative } from "../format.ts";
import { Card, Empty, Scroller } from "../parts/card.tsx";
import { BarChart } from "./bar-chart.tsx";
import { BasisTag } from "./basis.tsx";
import { pricedCalls, readShare } from "./figures.ts";

export function BillTable({ bill }: { bill: Bill }): VNode {
  const byDollars = Object.entries(bill.models).sort(([, a], [, b]) => b.reported.dollars - a.reported.dollars);
  const groups = { Mode: Object.entries(bill.modes), "Run kind": Object.entries(bill.runKinds), Model: byDollars };
  return (
    <Card
      title="Where the money goes"
      class="figure-table"
      aside={<span class="hint">Input tokens, at list prices</span>}
    >
      <Scroller label="Dollars by mode, run kind and model">
        <table>
          <thead>
            <tr>
              <td />
              <th scope="col" class="number">
                Bill <BasisTag basis="reported" />
              </th>
              <th scope="col" class="number">
                One prompt <BasisTag basis="estimate" />
              </th>
              {["The bill is", "Calls", "From cache"].map((name) => (
                <th key={name} scope="col" class="number">
                  {name}
                </th>
              ))}
            </tr>
          </thead>
          {Object.entries(groups).map(([title, rows]) => (
            <tbody key={title}>
              <tr class="layer-row">
                <th scope="rowgroup" colSpan={6}>
                  {title}
                </th>
              </tr>
              {rows.map(
                ([name, figures]) => figures.reported.calls > 0 && <Row key={name} name={name} figures={figures} />,
              )}
            </tbody>
          ))}
        </table>
      </Scroller>
    </Card>
  );
}

function Row({ name, figures }: { name: string; figures: BillFigures }): VNode {
  const { reported, withOnePrompt, unpriced } = figures;
  const isPriced = pricedCalls(figures) > 0;
  const share = readShare(figures);
  const standing = relative(reported.dollars, withOnePrompt.dollars);
  return (
    <tr>
      <th scope="row">{name}</th>
      <td class="number">
        {isPriced && unpriced.calls > 0 && <span class="tag warn">partial</span>}{" "}
        {isPriced ? <b>{dollars(reported.dollars)}</b> : "no price"}
      </td>
      <td class="number">{isPriced ? dollars(withOnePrompt.dollars) : "–"}</td>
      <td class={standing.endsWith("more") ? "number dearer" : "number"}>{isPriced ? standing : "–"}</td>
      <td class="number">{count(reported.calls)}</td>
      <td class="number">{share === undefined ? "–" : percent(share)}</td>
    </tr>
  );
}

export function MissesChart({ bill }: { bill: BillFigures }): VNode {
  const misses = MISS_CAUSES.map((cause) => ({ cause, ...bill.misses[cause] })).filter(({ calls }) => calls > 0);
  // Without prices there are still tokens to go by.
  const measure = misses.some((miss) => miss.dollars > 0) ? "dollars" : "tokens";
  const bars = misses
    .sort((a, b) => b[measure] - a[measure])
    .map((miss) => ({
      label: CAUSES[miss.cause],
      value: miss[measure],
      figures: (
        <>
          {miss.dollars > 0 && <b>{dollars(miss.dollars)} </b>}
          {plural(miss.calls, "call")}, {compact(miss.tokens)} tokens
        </>
      ),
    }));
  return (
    <Card
      title="Cache misses by cause"
      class="misses"
      aside={
        <span class="hint">
          What they cost <BasisTag basis="estimate" />
        </span>
      }
    >
      {bars.length > 0 ? (
        <BarChart bars={bars} />
      ) : (
        <Empty title="No misses">Each reported call read from the cache about what was sent before it.</Empty>
      )}
    </Card>
  );
}
