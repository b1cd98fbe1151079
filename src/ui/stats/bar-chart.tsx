import type { ComponentChildren, VNode } from "preact";

export interface Bar {
  label: string;
  value: number;
  /** Drawn faintly, after the value. */
  extra?: number;
  /** A class that sets the colour. */
  tone?: string;
  /** The same in words, since the bar itself is only a picture. */
  figures: ComponentChildren;
}

export function BarChart({ bars }: { bars: Bar[] }): VNode {
  const most = Math.max(...bars.map(({ value, extra = 0 }) => value + extra));
  const width = (amount: number): string => `${(100 * amount) / most}%`;
  return (
    <dl class="chart">
      {bars.map(({ label, value, extra = 0, tone, figures }) => (
        <div key={label} class={tone}>
          <dt>{label}</dt>
          <dd class="track" aria-hidden="true">
            {value > 0 && <span style={{ width: width(value) }} />}
            {extra > 0 && <span class="extra" style={{ width: width(extra) }} />}
          </dd>
          <dd class="figures">{figures}</dd>
        </div>
      ))}
    </dl>
  );
}
