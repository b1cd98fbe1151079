import type { Format, SectionReason } from "../../contract/codes.ts";
import type { PreviewReply } from "../../contract/replies.ts";
import { table } from "./table.ts";
import { inertLine, paint } from "./terminal.ts";
import { ESTIMATE_NOTE, figure } from "./words.ts";

const WHY_OUT: Record<SectionReason, string> = {
  included: "",
  omitted: "agent.yaml omits it",
  "builtins-off": "agent.yaml has builtins: false",
  mode: "not in this mode",
  "needs-tool": "needs a tool that this run lacks",
  plan: "gated on plan",
  unattended: "gated on unattended",
  child: "gated on being a child",
  variant: "for other models",
  audience: "for another audience",
  "run-kind": "for another kind of run",
  empty: "has nothing to say",
  withheld: "its text is private",
  budget: "dropped to fit the budget",
};

/** What was decided, then every section with its tokens or why it is out. */
export function explanation(reply: PreviewReply<Format>): string[][] {
  const { tokens } = reply;
  const facts: [string, string][] = [
    ["Mode", `${reply.mode} (source: ${reply.source})`],
    ["Run", `${reply.runKind}, ${reply.audience} audience`],
    ["Variant", reply.variant],
    ["Tools", reply.tools.join(", ") || "none"],
    ["Removed", reply.removedTools.map(({ name, reason }) => `${name} (${reason})`).join(", ")],
    ["Unknown", reply.unrecognisedTools.join(", ")],
    ["Cache key", reply.cache.key],
  ];
  const rows = reply.sections.map(({ id, layer, included, reason, detail, tokens }) => ({
    cells: [id, layer, included ? figure(tokens) : "-", detail ?? WHY_OUT[reason]],
    style: included ? undefined : ("dim" as const),
  }));
  const byLayer = `prefix ${figure(tokens.prefix)}, session ${figure(tokens.session)}, turn ${figure(tokens.turn)}`;
  return [
    facts.flatMap(([name, value]) => (value ? paint("bold", name.padEnd(11)) + inertLine(value) : [])),
    table("llrl", ["Section", "Layer", "Tokens", "Why it is out"], rows),
    [`${figure(tokens.total)} tokens: ${byLayer}.`, ...(tokens.exact ? [] : [ESTIMATE_NOTE])],
  ];
}
