import type { VNode } from "preact";
import type { Mode } from "../../contract/codes.ts";

export function ModeTag({ mode }: { mode: Mode }): VNode {
  return <span class={`mode-tag ${mode}`}>{mode}</span>;
}
