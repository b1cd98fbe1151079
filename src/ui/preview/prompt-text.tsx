import type { VNode } from "preact";

/** The text as it is, with the lines that look like headings in bold to guide the eye. */
export function PromptText({ text }: { text: string }): VNode {
  return (
    <pre>{text.split(/^(#{1,6} .*)$/m).map((piece, index) => (index % 2 ? <b key={index}>{piece}</b> : piece))}</pre>
  );
}
