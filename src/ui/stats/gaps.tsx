import type { VNode } from "preact";
import type { BillFigures } from "../../contract/stats.ts";
import { count, plural } from "../format.ts";
import { Notice } from "../parts/notice.tsx";

/** What the figures leave out. `partial` is as in `/stats`. */
export function gapsOf({ reported, unpriced }: BillFigures, builds: number, partial = false): string[] {
  const left = [
    unpriced.calls && plural(unpriced.calls, "reported call"),
    unpriced.builds && plural(unpriced.builds, "build"),
  ].filter(Boolean);
  return [
    partial && "Redis is out of reach, so what other replicas have counted may be missing.",
    left.length > 0 &&
      `The dollars leave out ${left.join(" and ")}, for want of a price. Models: ${unpriced.models.join(", ")}.`,
    reported.calls > 0 &&
      reported.calls < builds &&
      `Usage was reported for ${plural(reported.calls, "call")}, after ${count(builds)} builds. The bill has only those calls.`,
  ].filter((gap) => gap !== false);
}

export function Gaps({ gaps }: { gaps: string[] }): VNode | null {
  if (gaps.length === 0) return null;
  return (
    <Notice tone="warn" title="These figures are partial">
      <ul>
        {gaps.map((gap) => (
          <li key={gap}>{gap}</li>
        ))}
      </ul>
    </Notice>
  );
}
