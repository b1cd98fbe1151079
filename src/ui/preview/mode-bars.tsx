import type { VNode } from "preact";
import { MODES, type Mode } from "../../contract/codes.ts";
import { count, percent, plural } from "../format.ts";
import { Card } from "../parts/card.tsx";
import { built, type Previews, type SectionRow } from "./previews.ts";

interface Props {
  previews: Previews;
  rows: SectionRow[];
  chosen: Mode;
  onChoose(mode: Mode): void;
}

export function ModeBars({ previews, rows, chosen, onChoose }: Props): VNode {
  const tokensIn = (mode: Mode): number | undefined => built(previews.modes[mode])?.tokens.total;
  const most = Math.max(...MODES.map((mode) => tokensIn(mode) ?? 0));
  const full = tokensIn("full");
  const exact = MODES.every((mode) => built(previews.modes[mode])?.tokens.exact !== false);

  return (
    <Card
      title="Tokens by mode"
      aside={<span class="hint">{exact ? "Exact counts" : "Estimated for this model"}</span>}
    >
      <div class="mode-bars" role="radiogroup" aria-label="Mode">
        {MODES.map((mode) => {
          const tokens = tokensIn(mode);
          return (
            <label key={mode} class="mode-bar">
              <input
                type="radio"
                name="mode"
                aria-label={mode}
                checked={mode === chosen}
                onChange={() => onChoose(mode)}
              />
              <span class="name">
                {mode}
                {mode === previews.automatic && (
                  <span class="tag" title="The mode that this request gets when it names none">
                    auto
                  </span>
                )}
              </span>
              <span class="track">
                {tokens === undefined ? (
                  <span class="hint">Cannot be built</span>
                ) : (
                  <Segments rows={rows} mode={mode} share={tokens / most} />
                )}
              </span>
              <span class="total">{tokens !== undefined && count(tokens)}</span>
              <span class="saving">{full && tokens !== undefined ? againstFull(tokens / full) : ""}</span>
            </label>
          );
        })}
      </div>
    </Card>
  );
}

/** The grid gives the same figures to a screen reader. */
function Segments({ rows, mode, share }: { rows: SectionRow[]; mode: Mode; share: number }): VNode {
  return (
    <span class="segments" style={{ width: `${share * 100}%` }} aria-hidden="true">
      {rows.map(({ id, hue, modes: { [mode]: report } }) =>
        report?.included ? (
          <span
            key={id}
            class="segment"
            title={`${id}: ${plural(report.tokens, "token")}`}
            style={{ flexGrow: report.tokens, "--hue": hue }}
          >
            <span>{id}</span>
          </span>
        ) : null,
      )}
    </span>
  );
}

function againstFull(ratio: number): string {
  if (ratio === 1) return "";
  return ratio < 1 ? `−${percent(1 - ratio)}` : `+${percent(ratio - 1)}`;
}
