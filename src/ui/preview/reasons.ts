import type { SectionReason } from "../../contract/codes.ts";
import type { PreviewRequest } from "./request.ts";

/** Why a section is out, in words that fit a cell. A gate on a flag may want it on or off, and the request tells which. */
export function whyOut(reason: SectionReason, { plan, unattended, role }: PreviewRequest): string {
  const words: Record<SectionReason, string> = {
    included: "included",
    omitted: "omitted",
    "builtins-off": "built-ins off",
    mode: "not in mode",
    "needs-tool": "needs a tool",
    plan: plan ? "not in plans" : "plans only",
    unattended: unattended ? "only attended" : "only unattended",
    child: role ? "not for a child" : "only for a child",
    variant: "other models",
    audience: "other audience",
    "run-kind": "other run kind",
    empty: "no content",
    budget: "over budget",
  };
  return words[reason];
}
