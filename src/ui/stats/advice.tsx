import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { AdviceCode } from "../../contract/codes.ts";
import type { Advice } from "../../contract/stats.ts";
import { dollars } from "../format.ts";
import { Card } from "../parts/card.tsx";
import { BasisTag } from "./basis.tsx";

const ABOUT_MODES: readonly AdviceCode[] = ["modes-cost-more", "below-minimum"];
const SHOWN_AT_FIRST = 4;

export function saysModesLose({ code }: Advice): boolean {
  return ABOUT_MODES.includes(code);
}

/** In the service's order, the largest saving first, after what says that modes lose money. */
export function AdviceList({ advice }: { advice: Advice[] }): VNode {
  const [shown, setShown] = useState(SHOWN_AT_FIRST);
  const ordered = advice.toSorted((a, b) => Number(saysModesLose(b)) - Number(saysModesLose(a)));
  return (
    <Card
      title="What to change"
      class="advice"
      aside={
        <span class="hint">
          {advice.length === 0 ? (
            "Nothing would have saved enough to tell"
          ) : (
            <>
              What it would have saved so far <BasisTag basis="estimate" />
            </>
          )}
        </span>
      }
    >
      <ol>
        {ordered.slice(0, shown).map((it, index) => (
          <li key={index} class={saysModesLose(it) ? "warn" : undefined}>
            <p>
              <strong>{it.agent}</strong> {saysModesLose(it) && <span class="tag">modes lose money</span>}
            </p>
            <b class="number">{it.dollars > 0 && dollars(it.dollars)}</b>
            <p>
              {it.message} <code class="setting">{it.setting}</code>
            </p>
          </li>
        ))}
      </ol>
      {advice.length > shown && (
        <footer>
          <button type="button" class="link" onClick={() => setShown(Number.POSITIVE_INFINITY)}>
            Show {advice.length - shown} more
          </button>
        </footer>
      )}
    </Card>
  );
}
