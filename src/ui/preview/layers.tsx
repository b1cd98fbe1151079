import type { ComponentChildren, VNode } from "preact";
import type { LayerName, Lifetimes, Retention } from "../../contract/codes.ts";
import type { PreviewReply } from "../../contract/replies.ts";
import { plural } from "../format.ts";
import { PromptText } from "./prompt-text.tsx";

type Part = LayerName | "tools";

const CHANGES: Record<Part, string> = {
  tools: "the definitions come first",
  prefix: "shared across sessions",
  session: "changes with the context",
  turn: "new on every call",
};

export function layerId(name: Part): string {
  return `${name}-layer`;
}

export function Layer(props: { name: Part; figure: string; children?: ComponentChildren }): VNode {
  return (
    <section id={layerId(props.name)} class={`layer ${props.name}`} aria-label={`${props.name} layer`}>
      <header>
        <h3>{props.name}</h3>
        <span class="hint">{CHANGES[props.name]}</span>
        <span class="figure">{props.figure}</span>
      </header>
      {props.children && <section aria-label={`${props.name} text`}>{props.children}</section>}
    </section>
  );
}

function lasting(lifetime: Retention): string {
  return lifetime === "off" ? "not cached" : `${lifetime} lifetime`;
}

/** The prompt in the order that the provider reads it. An empty layer is not sent, so it ends no cached part. */
export function Layers({ reply, cache }: { reply: PreviewReply; cache: { key: string; lifetimes: Lifetimes } }): VNode {
  const { prompt, tokens } = reply;
  const { key, lifetimes } = cache;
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
      {tokens.tools ? (
        <>
          <Layer name="tools" figure={plural(tokens.tools, "token")} />
          <p class="boundary">cache boundary, {lasting(lifetimes.tools)}</p>
        </>
      ) : null}
      {layer("prefix")}
      <p class="boundary">
        cache boundary, {lasting(lifetimes.prefix)} <code title={key}>{key.slice(0, 12)}</code>
      </p>
      {layer("session")}
      {prompt.session && <p class="boundary">cache boundary, {lasting(lifetimes.history)}</p>}
      <p class="history">The conversation's history goes here, {lasting(lifetimes.history)}</p>
      {layer("turn")}
    </>
  );
}
