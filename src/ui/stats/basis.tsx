import type { VNode } from "preact";

const MEANINGS = {
  reported: "From the tokens that providers reported, at list prices",
  estimate: "Worked out by promptgate, and billed by nobody",
};
export type Basis = keyof typeof MEANINGS;

/** Says what a figure rests on. Every amount of money has one. */
export function BasisTag({ basis }: { basis: Basis }): VNode {
  return (
    <span class={`tag basis ${basis}`} title={MEANINGS[basis]}>
      {basis}
    </span>
  );
}
