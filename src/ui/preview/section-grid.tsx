import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { LAYERS, MODES, type Mode } from "../../contract/codes.ts";
import type { TokenCounts } from "../../contract/replies.ts";
import { count, plural } from "../format.ts";
import { Card, Scroller } from "../parts/card.tsx";
import { built, type Previews, type SectionRow } from "./previews.ts";
import { whyOut } from "./reasons.ts";

interface Props {
  previews: Previews;
  rows: SectionRow[];
  chosen: Mode;
  toolsWereSent: boolean;
}

export function SectionGrid({ previews, rows, chosen, toolsWereSent }: Props): VNode {
  const [showsAll, setShowsAll] = useState(false);
  // A section that is in no mode is folded away, unless it is out for a cause that the reader may not expect.
  const surprising = ["withheld", "budget", ...(toolsWereSent ? ["needs-tool"] : [])];
  const matters = ({ hue, modes }: SectionRow): boolean =>
    hue !== undefined || Object.values(modes).some(({ reason }) => surprising.includes(reason));
  const folded = rows.filter((row) => !matters(row)).length;
  const tokensIn = (mode: Mode): TokenCounts | undefined => built(previews.modes[mode])?.tokens;

  const total = (name: string, field: "tools" | (typeof LAYERS)[number]): VNode => (
    <tr class="layer-row">
      <th scope="rowgroup">{name}</th>
      {MODES.map((mode) => (
        <Tokens key={mode} tokens={tokensIn(mode)?.[field] ?? undefined} />
      ))}
    </tr>
  );

  return (
    <Card title="Sections" class="section-grid" aside={<span class="hint">Tokens, or why it is out</span>}>
      <Scroller label="Sections by mode">
        <table style={{ "--chosen": MODES.indexOf(chosen) }}>
          <thead>
            <tr>
              <th scope="col">Section</th>
              {MODES.map((mode) => (
                <th key={mode} scope="col" class="number">
                  {mode}
                </th>
              ))}
            </tr>
          </thead>
          {MODES.some((mode) => tokensIn(mode)?.tools) && <tbody>{total("Tool definitions", "tools")}</tbody>}
          {LAYERS.map((layer) => (
            <tbody key={layer}>
              {total(layer, layer)}
              {rows
                .filter((row) => row.layer === layer && (showsAll || matters(row)))
                .map((row) => (
                  <Row key={row.id} row={row} previews={previews} chosen={chosen} />
                ))}
            </tbody>
          ))}
        </table>
      </Scroller>
      {folded > 0 && (
        <footer>
          <button type="button" class="link" aria-expanded={showsAll} onClick={() => setShowsAll(!showsAll)}>
            {showsAll ? "Hide" : "Show"} {plural(folded, "unused section")}
          </button>
        </footer>
      )}
    </Card>
  );
}

/** Neighbouring modes that leave a section out for the same reason share a cell. */
function Row({
  row: { id, hue, modes },
  previews,
  chosen,
}: { row: SectionRow } & Pick<Props, "previews" | "chosen">): VNode {
  const reasons = MODES.map((mode) => {
    const [report, reply] = [modes[mode], built(previews.modes[mode])];
    return report && reply && !report.included ? whyOut(report, reply.restrictions) : undefined;
  });
  const detail = modes[chosen]?.detail ?? Object.values(modes).find((report) => report.detail)?.detail;
  return (
    <>
      <tr class={hue === undefined ? "unused" : undefined}>
        <th scope="row">
          <span class="swatch" style={{ "--hue": hue }} />
          {id}
        </th>
        {MODES.map((mode, index) => {
          const reason = reasons[index];
          if (!reason) return <Tokens key={mode} tokens={modes[mode]?.tokens} />;
          if (reason === reasons[index - 1]) return null;
          const span = [...reasons.slice(index), undefined].findIndex((other) => other !== reason);
          return (
            <td key={mode} class="why" colSpan={span}>
              <span>{reason}</span>
            </td>
          );
        })}
      </tr>
      {detail && (
        <tr class="detail">
          <td colSpan={MODES.length + 1}>{detail}</td>
        </tr>
      )}
    </>
  );
}

function Tokens({ tokens }: { tokens: number | undefined }): VNode {
  return <td class="number">{tokens === undefined ? "–" : count(tokens)}</td>;
}
