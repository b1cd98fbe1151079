import type { VNode } from "preact";
import type { Verdict } from "../../contract/codes.ts";
import type { StatsReply } from "../../contract/stats.ts";
import { count, percent } from "../format.ts";
import { Card, Scroller } from "../parts/card.tsx";
import { ModeTag } from "../parts/mode-tag.tsx";

const VERDICTS: Record<Verdict, { words: string; tone: string }> = {
  repays: { words: "Repays its cache", tone: "good" },
  "too-little-traffic": { words: "Too little traffic", tone: "bad" },
  "below-minimum": { words: "Below the minimum", tone: "warn" },
  "caching-off": { words: "Caching is off", tone: "" },
  "unknown-model": { words: "Unknown model", tone: "" },
};

export function Prefixes({ prefixes }: Pick<StatsReply, "prefixes">): VNode {
  return (
    <Card
      title="Prefixes"
      class="prefixes"
      aside={<span class="hint">Busiest first. Open a verdict for its reason</span>}
    >
      <Scroller label="Prefixes and their verdicts">
        <table>
          <thead>
            <tr>
              {["Agent", "Mode", "Verdict", "Model", "Retention", "Cache key"].map((name) => (
                <th key={name} scope="col">
                  {name}
                </th>
              ))}
              {["Tokens", "Tools", "Builds", "Warm"].map((name) => (
                <th key={name} scope="col" class="number">
                  {name}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {prefixes.map(
              ({ key, agent, mode, model, retention, tokens, toolTokens, builds, warmShare, verdict, reason }) => (
                <tr key={JSON.stringify([key, agent, mode, model, retention])}>
                  <th scope="row">{agent}</th>
                  <td>
                    <ModeTag mode={mode} />
                  </td>
                  <td class="verdict">
                    <details>
                      <summary>
                        <span class={`tag ${VERDICTS[verdict].tone}`}>{VERDICTS[verdict].words}</span>
                      </summary>
                      <p class="hint">{reason}</p>
                    </details>
                  </td>
                  <td>{model ?? "–"}</td>
                  <td>{retention}</td>
                  <td>
                    <code title={key}>{key.slice(0, 12)}</code>
                  </td>
                  <td class="number">{count(tokens)}</td>
                  <td class="number">{toolTokens === null ? "–" : count(toolTokens)}</td>
                  <td class="number">{count(builds)}</td>
                  <td class="number">{percent(warmShare)}</td>
                </tr>
              ),
            )}
          </tbody>
        </table>
      </Scroller>
    </Card>
  );
}
