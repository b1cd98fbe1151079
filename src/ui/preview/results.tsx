import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { type Format, MODES, type Mode } from "../../contract/codes.ts";
import type { PreviewReply } from "../../contract/replies.ts";
import { type Address, oneOf } from "../address.ts";
import { ModeBars } from "./mode-bars.tsx";
import { built, type Previews, sectionRows } from "./previews.ts";
import { PromptPanel } from "./prompt-panel.tsx";
import { type Request, textAt } from "./request.ts";
import { SectionGrid } from "./section-grid.tsx";
import { Warnings } from "./warnings.tsx";

interface Props {
  previews: Previews;
  chosen: Mode;
  asSent: PreviewReply<Format> | undefined;
  request: Request;
  address: Address;
  /** Undefined while the request may not be changed. */
  onChoose: ((mode: Mode) => void) | undefined;
}

const PANELS = ["Prompt", "Sections"] as const;

export function Results({ previews, chosen, asSent, request, address, onChoose }: Props): VNode {
  // A narrow window has room for one of the two.
  const [panel, setPanel] = useState<(typeof PANELS)[number]>("Prompt");
  const rows = sectionRows(previews);
  const reply = asSent ?? built(previews.modes[chosen]);
  const others = MODES.filter((mode) => mode !== chosen);

  return (
    <>
      {reply && <Warnings warnings={[...reply.warnings, ...reply.agentWarnings]} />}
      <ModeBars previews={previews} rows={rows} chosen={chosen} onChoose={onChoose} />
      <div class="pair" data-panel={panel}>
        <div class="panel-choice">
          {PANELS.map((name) => (
            <button key={name} type="button" aria-pressed={name === panel} onClick={() => setPanel(name)}>
              {name}
            </button>
          ))}
        </div>
        <SectionGrid previews={previews} rows={rows} chosen={chosen} toolsWereSent={request.tools != null} />
        <PromptPanel
          previews={previews}
          chosen={chosen}
          asSent={asSent}
          agent={textAt(request, ["agent"])}
          against={oneOf(others, address.params.get("against"))}
          onCompare={(against) => address.edit({ against })}
        />
      </div>
    </>
  );
}
