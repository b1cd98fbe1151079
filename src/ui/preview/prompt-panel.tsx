import type { VNode } from "preact";
import { type Format, LAYERS, MODES, type Mode, type Source } from "../../contract/codes.ts";
import type { PreviewReply } from "../../contract/replies.ts";
import { Card } from "../parts/card.tsx";
import { Select } from "../parts/fields.tsx";
import { Failure, Notice } from "../parts/notice.tsx";
import { Layers, layerId } from "./layers.tsx";
import { ModeDiff } from "./mode-diff.tsx";
import { built, type Previews } from "./previews.ts";
import { lacksVariables } from "./variables.tsx";

interface Props {
  previews: Previews;
  chosen: Mode;
  asSent: PreviewReply<Format> | undefined;
  /** The catalog agent that was asked for. */
  agent: string | undefined;
  against: Mode | undefined;
  onCompare(mode: string | undefined): void;
}

const CHOSEN_BY: Record<Source, string> = {
  override: "",
  pin: ", by the session's pin",
  "run-kind": ", by the run kind",
  agent: ", the agent's own",
  default: "",
};

export function PromptPanel({ previews, chosen, asSent, agent, against, onCompare }: Props): VNode {
  const others = MODES.filter((mode) => mode !== chosen);
  const reply = built(previews.modes[chosen]);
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
          <span class="tag">
            {chosen} mode{reply && CHOSEN_BY[reply.source]}
          </span>
        )}
        {reply && agent !== undefined && reply.builtFrom !== agent && (
          <span class="tag warn">built from {reply.builtFrom}, by a rollout</span>
        )}
        {reply && <span class="tag">{reply.variant} variant</span>}
        {reply && reply.audience !== "unknown" && <span class="tag">{reply.audience} audience</span>}
        {LAYERS.filter((name) => name !== "prefix" && reply?.prompt[name]).map((name) => (
          <button
            key={name}
            type="button"
            class="link"
            onClick={() => document.getElementById(layerId(name))?.scrollIntoView()}
          >
            To the {name} layer
          </button>
        ))}
      </p>
      {asSent && <AsSent reply={asSent} />}
      <Text previews={previews} chosen={chosen} asSent={asSent} against={against} />
    </Card>
  );
}

function Text({ previews: { modes }, chosen, asSent, against }: Omit<Props, "agent" | "onCompare">): VNode {
  const reply = modes[chosen];
  const other = against && modes[against];
  if (reply instanceof Error) {
    if (!lacksVariables(reply)) return <Failure title={`The ${chosen} mode cannot be built.`} error={reply} />;
    return (
      <Notice tone="warn" title="Fill in the variables above to see this prompt.">
        <p class="hint">{reply.message}</p>
      </Notice>
    );
  }
  if (other instanceof Error) return <Failure title={`The ${against} mode cannot be built.`} error={other} />;
  return other ? <ModeDiff from={other} to={reply} /> : <Layers reply={reply} cache={(asSent ?? reply).cache} />;
}

/** What a request in a provider's format gets. The layers below it are what a fresh conversation would. */
function AsSent({ reply }: { reply: PreviewReply<Format> }): VNode | null {
  if (!("request" in reply)) return null;
  const { request, update, turn, continued } = reply;
  return (
    <details class="as-sent">
      <summary>{continued ? "The conversation goes on: see its update and turn" : "In the provider's format"}</summary>
      <pre>{JSON.stringify({ request, update, turn }, null, 2)}</pre>
    </details>
  );
}
