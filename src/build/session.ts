/** What a session remembers of its calls. */
import type { ChangeCause } from "../contract/codes.ts";
import type { TokenCounts } from "../contract/replies.ts";
import type { Call } from "../engine/call.ts";
import { sameRecord, withChange } from "../engine/history.ts";
import { plainLayer } from "../engine/layer.ts";
import { isJob, type ModeChoice } from "../engine/pins.ts";
import type { Side } from "../engine/rollout.ts";
import { NO_RECORD, type SavedChild, type SessionRecord } from "../sessions/store.ts";
import { stricter } from "../sessions/stricter.ts";
import { childSignature, type Inputs } from "./inputs.ts";
import type { Prompt, SavedText } from "./layers.ts";

/** A child keeps the text of its first build, so that an edit does not reach it in mid-task. A job's key outlives its runs. */
function savesText({ role, runKind }: Inputs, { side }: ModeChoice): boolean {
  return role !== undefined && !side && !isJob(runKind);
}

/** Callers reuse keys such as `subagent:research`, so the key alone does not show that this is the same child. */
export function savedTextFor(
  { request }: Call,
  choice: ModeChoice,
  inputs: Inputs,
  session: SessionRecord | undefined,
): SavedText | undefined {
  const { saved, last } = session ?? NO_RECORD;
  if (!saved || !last || !savesText(inputs, choice) || saved.signature !== childSignature(inputs)) return undefined;
  return saved.parent === undefined || saved.parent === request.parent ? { saved, record: last } : undefined;
}

/** A child with saved text stays on the side of a rollout where it began. */
export function sideOfText({ rollout }: Call, savedText: SavedText | undefined): Side | undefined {
  if (!savedText) return rollout;
  const { builtFrom } = savedText.saved;
  return builtFrom === undefined ? rollout && { to: rollout.to, moved: false } : { to: builtFrom, moved: true };
}

/** The session with this call's pin and audience. It is the same object if they are the ones that it has. */
export function afterChoice({ request, key }: Call, session: SessionRecord, { pin, side }: ModeChoice): SessionRecord {
  // A side call lifts nothing. Nor does a job that posts to a group make the owner's own chat a shared one.
  const isHeard = !side || (request.audience === "shared" && key?.audience !== "private");
  const shared = isHeard && request.audience ? request.audience === "shared" : session.shared;
  return pin === session.pin && shared === session.shared ? session : { ...session, pin, shared };
}

interface Outcome {
  choice: ModeChoice;
  inputs: Inputs;
  prompt: Prompt;
  tokens: TokenCounts;
  changed: ChangeCause[];
  rollout: Side | undefined;
}

/** The session after a build. It is the same object if the build changes nothing. */
export function afterBuild(call: Call, before: SessionRecord, outcome: Outcome): SessionRecord {
  const { choice, inputs, prompt, tokens, changed } = outcome;
  const { plan, unattended, tools, model } = inputs;
  const session = afterChoice(call, before, choice);
  if (choice.side) return afterSideCall(call, session, inputs);

  const saved = savesText(inputs, choice) ? textToSave(call, outcome, session.saved) : undefined;
  const { limits } = session;
  const hasLimits = limits?.plan === plan && limits.unattended === unattended && limits.toolsId === tools.id;
  const isRecorded = sameRecord(session.last, prompt.record) && changed.length === 0 && saved === session.saved;
  if (hasLimits && session.tools && isRecorded) return session;

  const { mode, source } = choice;
  const cacheKey = prompt.prefix.hash;
  const change = { at: call.now, mode, source, model: model.raw ?? null, cacheKey, tokens: tokens.total, changed };
  return {
    pin: session.pin,
    shared: session.shared,
    last: prompt.record,
    limits: { plan, unattended, toolsId: tools.id },
    changes: changed.length > 0 ? withChange(session.changes, change) : session.changes,
    tools: tools.names,
    saved,
  };
}

function textToSave({ request }: Call, { inputs, prompt, rollout }: Outcome, held: SavedChild | undefined): SavedChild {
  const { prefix, session } = prompt;
  const parent = request.parent ?? undefined;
  const isHeld = held?.prefix === prefix && held.session.hash === session.hash && held.parent === parent;
  const signature = childSignature(inputs);
  const builtFrom = rollout?.moved ? rollout.to : undefined;
  return isHeld && held.signature === signature
    ? held
    : { signature, parent, builtFrom, prefix, session: plainLayer(session) };
}

/**
 * A child names its parent by key alone, so it may be the child of a job that ran on a chat's key. It gets the restrictions
 * of both until the chat's next build. A title or another child starts no children, so their few tools bind none.
 */
function afterSideCall({ request }: Call, session: SessionRecord, inputs: Inputs): SessionRecord {
  if (!session.limits) return session;
  const { mode, runKind, plan, tools } = inputs;
  const isRun = mode !== "none" && isJob(runKind);
  const toolsId = isRun ? tools.id : session.limits.toolsId;
  const limits = { plan, unattended: isRun ? inputs.unattended : request.unattended === true, toolsId };
  return stricter(session, { shared: false, limits, tools: tools.names });
}
