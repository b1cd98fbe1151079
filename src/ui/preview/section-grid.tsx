import type { VNode } from "preact";
import { LAYERS, MODES, type Mode } from "../../contract/codes.ts";
import { count } from "../format.ts";
import { Card } from "../parts/card.tsx";
import { built, type Previews, type SectionRow } from "./previews.ts";
import { whyOut } from "./reasons.ts";
import type { PreviewRequest } from "./request.ts";

export function SectionGrid(props: { previews: Previews; rows: SectionRow[]; chosen: Mode }): VNode {
  const { previews, rows, chosen } = props;
  return (
    <Card title="Sections" class="section-grid" aside={<span class="hint">Tokens, or why it is out</span>}>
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
        {LAYERS.map((layer) => (
          <tbody key={layer}>
            <tr class="layer-row">
              <th scope="rowgroup">{layer}</th>
              {MODES.map((mode) => (
                <Tokens key={mode} tokens={built(previews.modes[mode])?.tokens[layer]} />
              ))}
            </tr>
            {rows
              .filter((row) => row.layer === layer)
              .map((row) => (
                <Row key={row.id} row={row} request={previews.request} />
              ))}
          </tbody>
        ))}
      </table>
    </Card>
  );
}

/** Neighbouring modes that leave a section out for the same reason share a cell. */
function Row({ row: { id, hue, modes }, request }: { row: SectionRow; request: PreviewRequest }): VNode {
  const reasons = MODES.map((mode) => modes[mode]?.reason);
  return (
    <tr class={hue === undefined ? "unused" : undefined}>
      <th scope="row" title={id}>
        <span class="swatch" style={{ "--hue": hue }} />
        {id}
      </th>
      {MODES.map((mode, index) => {
        const reason = reasons[index];
        if (!reason || reason === "included") return <Tokens key={mode} tokens={modes[mode]?.tokens} />;
        if (reason === reasons[index - 1]) return null;
        const span = [...reasons.slice(index), undefined].findIndex((other) => other !== reason);
        return (
          <td key={mode} class="why" colSpan={span}>
            <span>{whyOut(reason, request)}</span>
          </td>
        );
      })}
    </tr>
  );
}

function Tokens({ tokens }: { tokens: number | undefined }): VNode {
  return <td class="number">{tokens === undefined ? "–" : count(tokens)}</td>;
}
