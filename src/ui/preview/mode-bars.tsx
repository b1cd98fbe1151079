import type { VNode } from "preact";
import { MODES, type Mode } from "../../contract/codes.ts";
import { count, percent, plural } from "../format.ts";
import { Card } from "../parts/card.tsx";
import { built, type Previews, type SectionRow, tokensSent } from "./previews.ts";
import { lacksVariables } from "./variables.tsx";

interface Props {
  previews: Previews;
  rows: SectionRow[];
  chosen: Mode;
  onChoose: ((mode: Mode) => void) | undefined;
}

export function ModeBars({ previews, rows, chosen, onChoose }: Props): VNode {
  const replies = MODES.flatMap((mode) => built(previews.modes[mode]) ?? []);
  const most = Math.max(...replies.map(tokensSent));
  const chat = previews.chat && tokensSent(previews.chat);
  const notes = [
    replies.every(({ tokens }) => tokens.exact) ? "Exact counts" : "Estimated for this model",
    replies.some(({ tokens }) => tokens.tools) && "with tool definitions",
  ];

  return (
    <Card
      title="Tokens by mode"
      aside={
        <>
          <span class="hint counts">{notes.filter(Boolean).join(", ")}</span>
          {chat !== undefined && <span class="hint">Against a chat's {plural(chat, "token")}</span>}
        </>
      }
    >
      <div class="mode-bars" role="radiogroup" aria-label="Mode">
        {MODES.map((mode) => {
          const reply = built(previews.modes[mode]);
          const tokens = reply && tokensSent(reply);
          return (
            <label key={mode} class="mode-bar">
              <input
                type="radio"
                name="mode"
                aria-label={mode}
                checked={mode === chosen}
                disabled={!onChoose}
                onChange={() => onChoose?.(mode)}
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
                  <span class="hint">
                    {lacksVariables(previews.modes[mode]) ? "Needs variables" : "Cannot be built"}
                  </span>
                ) : (
                  <Segments rows={rows} mode={mode} tools={reply?.tokens.tools} share={tokens / most} />
                )}
              </span>
              <span class="total">{tokens !== undefined && count(tokens)}</span>
              <span class="saving">{chat && tokens !== undefined ? againstChat(tokens, chat) : ""}</span>
            </label>
          );
        })}
      </div>
    </Card>
  );
}

/** The grid gives the same figures to a screen reader. */
function Segments(props: { rows: SectionRow[]; mode: Mode; tools: number | null | undefined; share: number }): VNode {
  const { rows, mode, tools, share } = props;
  return (
    <span class="segments" style={{ width: `${share * 100}%` }} aria-hidden="true">
      {tools ? (
        <span
          class="segment of-tools"
          title={`Tool definitions: ${plural(tools, "token")}`}
          style={{ flexGrow: tools }}
        >
          <span>tool definitions</span>
        </span>
      ) : null}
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

function againstChat(tokens: number, chat: number): string {
  if (tokens === chat) return "";
  const gap = Math.abs(tokens - chat);
  return `${count(gap)} ${tokens < chat ? "fewer" : "more"} (${percent(gap / chat)})`;
}
