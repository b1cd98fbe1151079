import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import { LAYERS, type LayerName } from "../../contract/codes.ts";
import type { PreviewReply } from "../../contract/replies.ts";
import { count, plural } from "../format.ts";
import { changesBetween, type Stretch } from "./changes.ts";
import { Layer } from "./layers.tsx";
import { PromptText } from "./prompt-text.tsx";

export function ModeDiff({ from, to }: { from: PreviewReply; to: PreviewReply }): VNode {
  return (
    <>
      {LAYERS.map((name) => (
        <Layer key={name} name={name} figure={`${count(from.tokens[name])} → ${plural(to.tokens[name], "token")}`}>
          {(from.prompt[name] || to.prompt[name]) && <Changes from={from} to={to} layer={name} />}
        </Layer>
      ))}
    </>
  );
}

function Changes({ from, to, layer }: { from: PreviewReply; to: PreviewReply; layer: LayerName }): VNode {
  const stretches = useMemo(() => {
    const whole = ({ prompt }: PreviewReply): string => LAYERS.map((name) => prompt[name]).join("\n");
    return changesBetween(from.prompt[layer] ?? "", to.prompt[layer] ?? "", { before: whole(from), after: whole(to) });
  }, [from, to, layer]);
  return (
    <div class="diff">
      {stretches.map((stretch, index) => (
        <Lines key={index} {...stretch} from={from.mode} to={to.mode} />
      ))}
    </div>
  );
}

const MOST_UNFOLDED = 2;

function Lines({ kind, lines, from, to }: Stretch & { from: string; to: string }): VNode {
  const text = <PromptText text={lines.join("").trimEnd()} />;
  if (kind === "removed") return <del>{text}</del>;
  if (kind === "added") return <ins>{text}</ins>;
  if (kind === "same" && lines.length <= MOST_UNFOLDED) return text;
  const where = { same: "in both", left: `that ${to} has elsewhere`, arrived: `that ${from} has elsewhere` };
  return (
    <details class={kind} open={kind === "arrived"}>
      <summary>
        {plural(lines.length, "line")} {where[kind]}
      </summary>
      {text}
    </details>
  );
}
