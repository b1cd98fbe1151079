/** Rule files that the prompt points to, and does not hold. */
import { classify } from "../classify/classify.ts";
import type { Cues } from "../classify/cues.ts";
import type { Work } from "../work.ts";
import type { RuleScope } from "./front-matter.ts";
import { readParts } from "./parts.ts";

/** A file of instructions for a part of the work, which the model reads when it comes to that. Each field is one line. */
export interface ScopedRule extends RuleScope {
  location: string;
  /** The subfolder that it belongs to. */
  folder: string | null;
  /** Its front matter limits it, and not only its folder. */
  onRequest: boolean;
}

export interface ScopedFile {
  rule: ScopedRule;
  text: string;
}

/** The rules that hold a limit or a rule for heartbeats. A minimal run is told of these, and of no others. */
export function* rulesForMinimal(files: readonly ScopedFile[], cues: Cues): Work<ScopedRule[]> {
  const rules: ScopedRule[] = [];
  for (const { rule, text } of files) if (yield* isNeededInMinimal(text, cues)) rules.push(rule);
  return rules;
}

function* isNeededInMinimal(text: string, cues: Cues): Work<boolean> {
  const { parts } = yield* readParts({ source: text, content: text, firstLine: 1 });
  for (const part of parts) {
    const { modes, forMinimal } = yield* classify(part, cues);
    if (forMinimal || modes.includes("minimal") || part.gate?.includes("minimal")) return true;
    yield;
  }
  return false;
}
