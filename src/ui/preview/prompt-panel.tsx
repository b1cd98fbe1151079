import type { VNode } from "preact";
import { MODES, type Mode } from "../../contract/codes.ts";
import { Card } from "../parts/card.tsx";
import { Select } from "../parts/fields.tsx";
import { Failure } from "../parts/notice.tsx";
import { Layers } from "./layers.tsx";
import { ModeDiff } from "./mode-diff.tsx";
import { built, type Previews } from "./previews.ts";

interface Props {
  previews: Previews;
  chosen: Mode;
  against: Mode | undefined;
  onCompare(mode: string | undefined): void;
}

export function PromptPanel({ previews: { modes }, chosen, against, onCompare }: Props): VNode {
  const others = MODES.filter((mode) => mode !== chosen);
  const variant = built(modes[chosen])?.variant;
  return (
    <Card
      title="Prompt"
      class="prompt"
      aside={<Select label="Compare with" value={against} blank="Nothing" choices={others} onChange={onCompare} />}
    >
      <p class="caption">
        {against ? (
          <>
            <span class="tag bad">− only in {against}</span>
            <span class="tag good">+ only in {chosen}</span>
          </>
        ) : (
          <span class="tag">{chosen} mode</span>
        )}
        {variant && <span class="tag">{variant} variant</span>}
      </p>

      <Text modes={modes} chosen={chosen} against={against} />
    </Card>
  );
}

function Text({ modes, chosen, against }: Pick<Previews, "modes"> & Pick<Props, "chosen" | "against">): VNode {
  const reply = modes[chosen];
  const other = against && modes[against];
  if (reply instanceof Error) return <Failure title={`The ${chosen} mode cannot be built.`} error={reply} />;
  if (other instanceof Error) return <Failure title={`The ${against} mode cannot be built.`} error={other} />;
  return other ? <ModeDiff from={other} to={reply} /> : <Layers key={chosen} reply={reply} />;
}
