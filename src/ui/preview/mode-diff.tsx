import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import { LAYERS } from "../../contract/codes.ts";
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
          {(from.prompt[name] || to.prompt[name]) && (
            <Changes before={from.prompt[name] ?? ""} after={to.prompt[name] ?? ""} />
          )}
        </Layer>
      ))}
    </>
  );
}

function Changes({ before, after }: { before: string; after: string }): VNode {
  const stretches = useMemo(() => changesBetween(before, after), [before, after]);
  return (
    <div class="diff">
      {stretches.map((stretch, index) => (
        <Lines key={index} {...stretch} />
      ))}
    </div>
  );
}

const MOST_UNFOLDED = 2;

function Lines({ kind, lines }: Stretch): VNode {
  const text = <PromptText text={lines.join("").trimEnd()} />;
  if (kind === "removed") return <del>{text}</del>;
  if (kind === "added") return <ins>{text}</ins>;
  if (lines.length <= MOST_UNFOLDED) return text;
  return (
    <details>
      <summary>{plural(lines.length, "line")} in both</summary>
      {text}
    </details>
  );
}
