import type { ComponentChildren, VNode } from "preact";
import type { LayerName } from "../../contract/codes.ts";
import type { PreviewReply } from "../../contract/replies.ts";
import { plural } from "../format.ts";
import { Scroller } from "../parts/card.tsx";
import { PromptText } from "./prompt-text.tsx";

const CHANGES: Record<LayerName, string> = {
  prefix: "shared across sessions",
  session: "changes with the context",
  turn: "new on every call",
};

export function Layer(props: { name: LayerName; figure: string; children: ComponentChildren }): VNode {
  return (
    <section class={`layer ${props.name}`} aria-label={`${props.name} layer`}>
      <header>
        <h3>{props.name}</h3>
        <span class="hint">{CHANGES[props.name]}</span>
        <span class="figure">{props.figure}</span>
      </header>
      {props.children && <Scroller label={`${props.name} text`}>{props.children}</Scroller>}
    </section>
  );
}

/** The prompt in the order that the provider reads it. An empty layer is not sent, so it ends no cached part. */
export function Layers({ reply: { prompt, tokens, cache } }: { reply: PreviewReply }): VNode {
  function layer(name: LayerName): VNode {
    const text = prompt[name];
    return (
      <Layer name={name} figure={text ? plural(tokens[name], "token") : "empty"}>
        {text && <PromptText text={text} />}
      </Layer>
    );
  }
  return (
    <>
      {layer("prefix")}
      <p class="boundary">
        cache boundary <code title={cache.key}>{cache.key.slice(0, 12)}</code>
      </p>
      {layer("session")}
      {prompt.session && <p class="boundary">cache boundary</p>}
      <p class="history">The conversation's history goes here</p>
      {layer("turn")}
    </>
  );
}
