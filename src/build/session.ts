/** What a session remembers of its builds. */
import type { ChangeCause } from "../contract/codes.ts";
import type { TokenCounts } from "../contract/replies.ts";
import type { Call } from "../engine/call.ts";
import { causesOfChange, sameRecord, withChange } from "../engine/history.ts";
import { plainLayer } from "../engine/layer.ts";
import type { ModeChoice } from "../engine/pins.ts";
import type { SessionRecord } from "../sessions/store.ts";
import { childSignature, type Inputs } from "./inputs.ts";
import type { Prompt, SavedText } from "./layers.ts";

/** A child keeps the prefix and session text of its first build, so that an edit does not reach it in mid-task. */
export function savedTextFor(inputs: Inputs, session: SessionRecord | undefined): SavedText | undefined {
  if (!inputs.role || !session?.last || session.saved?.signature !== childSignature(inputs)) return undefined;
  return { saved: session.saved, record: session.last };
}

interface Outcome {
  choice: ModeChoice;
  inputs: Inputs;
  prompt: Prompt;
  tokens: TokenCounts;
}

/** Why the text differs from the session's last build, and the session after this one, if that is any different. */
export function remember(
  { key, now }: Call,
  session: SessionRecord | undefined,
  { choice, inputs, prompt, tokens }: Outcome,
): { changed: ChangeCause[]; next: SessionRecord | undefined } {
  const { mode, source, pin } = choice;
  const last = prompt.record;
  const changed = causesOfChange(session?.last, last);
  const isUpToDate =
    pin === session?.pin && session?.tools && sameRecord(session.last, last) && (prompt.saved || !inputs.role);
  if (!key || !pin || choice.side || isUpToDate) return { changed, next: undefined };

  const { plan, unattended, tools, model, role } = inputs;
  const changes = session?.changes ?? [];
  const cacheKey = prompt.prefix.hash;
  const change = { at: now, mode, source, model: model.raw ?? null, cacheKey, tokens: tokens.total, changed };
  const next = {
    pin,
    last,
    limits: { plan, unattended, toolsId: tools.id },
    changes: changed.length > 0 ? withChange(changes, change) : changes,
    tools: tools.names,
    saved:
      role &&
      (prompt.saved ?? {
        signature: childSignature(inputs),
        prefix: prompt.prefix,
        session: plainLayer(prompt.session),
      }),
  };
  return { changed, next };
}
