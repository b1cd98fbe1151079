import type { ComponentChildren, VNode } from "preact";

export function Notice(props: { tone: "bad" | "warn"; title: string; children?: ComponentChildren }): VNode {
  return (
    <div class={`notice ${props.tone}`} role={props.tone === "bad" ? "alert" : "status"}>
      <strong>{props.title}</strong>
      {props.children}
    </div>
  );
}

export function Failure({ title, error, onRetry }: { title: string; error: Error; onRetry?(): void }): VNode {
  return (
    <Notice tone="bad" title={title}>
      <p>{error.message}</p>
      {onRetry && (
        <button type="button" onClick={onRetry}>
          Try again
        </button>
      )}
    </Notice>
  );
}
