/** `rollout` in `agent.yaml`: a second version of an agent, made from another agent's files. */
import { quote } from "../contract/error.ts";
import type { Rollout } from "../engine/rollout.ts";
import type { Work } from "../engine/work.ts";
import type { AgentFolder } from "./agents/folder.ts";
import type { Fault } from "./fault.ts";
import { type Outcome, type SharedWithRules, tryAgent } from "./load.ts";

/** A rollout or its faults, with what it was made from. While that stays the same, it need not be checked again. */
export interface TriedRollout {
  inputs: [own: AgentFolder, other: AgentFolder | undefined, shared: SharedWithRules];
  outcome: Outcome<Rollout>;
}

/** `agents` has the last good files of each. The result is by the id of the agent that has the `rollout` line. */
export function* tryRollouts(
  agents: ReadonlyMap<string, { folder: AgentFolder }>,
  shared: SharedWithRules,
  before: ReadonlyMap<string, TriedRollout> | undefined,
): Work<Map<string, TriedRollout>> {
  const tried = new Map<string, TriedRollout>();
  for (const [id, { folder }] of agents) {
    const { rollout } = folder.settings.value;
    if (!rollout) continue;
    const inputs: TriedRollout["inputs"] = [folder, agents.get(rollout.agent)?.folder, shared];
    const last = before?.get(id);
    const isSame = last?.inputs.every((input, at) => input === inputs[at]);
    tried.set(id, last && isSame ? last : { inputs, outcome: yield* tryRollout(inputs, rollout) });
  }
  return tried;
}

function* tryRollout(
  [own, other, shared]: TriedRollout["inputs"],
  { agent: to, share }: { agent: string; share: number },
): Work<Outcome<Rollout>> {
  const { file, lineOf } = own.settings;
  const faultOf = (why: string): Fault => ({
    file,
    line: lineOf("rollout"),
    message: `rollout: ${why}`,
    agent: own.id,
  });
  if (to === own.id) return { faults: [faultOf("names this agent itself; remove the line")] };
  if (!other) return { faults: [faultOf(`there is no agent ${quote(to)} that can be loaded`)] };
  if (other.settings.value.rollout)
    return { faults: [faultOf(`${quote(to)} has a rollout of its own; remove one of the two lines`)] };

  const outcome = yield* tryAgent(standIn(own, other), shared);
  if ("value" in outcome) return { value: { to, share, agent: outcome.value } };
  return { faults: outcome.faults.map(({ message }) => faultOf(`with the files of ${quote(to)}, ${message}`)) };
}

/**
 * The other agent's files under this agent's id, so that this agent's rules hold for them. The notes stay its own, and so
 * does its mode, which pins would keep after a rollback. No tool that it has disabled comes back.
 */
function standIn(own: AgentFolder, other: AgentFolder): AgentFolder {
  const notes = own.files.filter(({ slot }) => slot === "private");
  // A copy of the notes under another name is as private as they are.
  const files = other.files.filter(
    ({ slot, content }) => slot !== "private" && notes.every((it) => it.content !== content),
  );
  const [ours, theirs] = [own.settings.value, other.settings.value];
  const disabledTools = [...new Set([...(ours.disabledTools ?? []), ...(theirs.disabledTools ?? [])])];
  const settings = { ...other.settings, value: { ...theirs, mode: ours.mode, disabledTools } };
  return { ...other, id: own.id, settings, files: [...notes, ...files] };
}
