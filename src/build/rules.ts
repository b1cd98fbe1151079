/** Refuses a prompt in which an inline agent breaks a rule of `rules.yaml`. */
import { brokenRule, type InlineRules } from "../catalog/rules/inline.ts";
import { fieldError } from "../contract/error.ts";
import type { Work } from "../engine/work.ts";
import type { Assembler } from "./builder.ts";
import type { Inputs } from "./inputs.ts";
import { orRenderFailed, type Prompt } from "./layers.ts";

export function* holdToRules(inputs: Inputs, prompt: Prompt, rules: InlineRules, { memos }: Assembler): Work<void> {
  const { agent, audience, runKind, delegated } = inputs;
  const { prefix, session, turn } = prompt;
  const dropped = [...session.parts, ...turn.parts].flatMap(({ id, reason }) => (reason === "budget" ? id : []));
  const key = `${prompt.keys.prefix} ${audience} ${runKind} ${delegated} ${rules.mayOptOut} ${JSON.stringify(dropped)}`;

  let broken = memos.brokenRules.get(key);
  if (broken === undefined) {
    const built = new Map(prefix.parts.map(({ id, start, end }) => [id, prefix.text.slice(start, end)]));
    for (const id of dropped) built.set(id, "");
    broken = (yield* orRenderFailed(brokenRule(agent, inputs, built, rules))) ?? "";
    memos.brokenRules.set(key, broken);
  }
  if (broken) throw fieldError("agent", broken, "rule-broken");
}
