import type { SectionReason } from "../../contract/codes.ts";
import type { PreviewReply, SectionReport } from "../../contract/replies.ts";

/** Why a section is out, in words that fit a cell. A gate on a restriction may want it on or off, and the run tells which. */
export function whyOut(
  { reason, needs = [] }: SectionReport,
  { plan, unattended, child }: PreviewReply["restrictions"],
): string {
  const words: Record<SectionReason, string> = {
    included: "included",
    omitted: "omitted",
    "builtins-off": "built-ins off",
    mode: "not in mode",
    "needs-tool": `needs ${needs.filter((need) => need !== "*").join(", ") || "a tool"}`,
    plan: plan ? "not in plans" : "plans only",
    unattended: unattended ? "only attended" : "only unattended",
    child: child ? "not for a child" : "only for a child",
    variant: "other models",
    audience: "other audience",
    "run-kind": "other run kind",
    empty: "no content",
    withheld: "private, withheld",
    budget: "over budget",
  };
  return words[reason];
}
