/** The variables of each layer. A template cannot read outside its layer, because nothing else is passed to it. */
import { CAPABILITIES, type LayerName } from "../contract/codes.ts";
import type { Context } from "../contract/requests.ts";
import type { Agent } from "./agent.ts";
import type { SessionMatter } from "./context.ts";
import type { Scope, Situation } from "./sections.ts";
import { oneLine, textOrNull } from "./text.ts";

/** Each variable with its fields, or `true` where any field may be read. */
export type Variables = Record<string, readonly string[] | true>;

const PREFIX: Variables = {
  agent: ["name", "vars", "persona", "instructions", "team", "boundaries", "skills", "pinnedSkills"],
  mode: true,
  variant: true,
  tools: true,
  tool: CAPABILITIES,
  plan: true,
  unattended: true,
  role: true,
  skillsCut: true,
};
const SESSION_CONTEXT = ["files", "skills", "memory", "environment", "vars"];
const SESSION: Variables = { ...PREFIX, audience: true, private: true, context: SESSION_CONTEXT };
const TURN: Variables = {
  ...SESSION,
  context: [...SESSION_CONTEXT, "now", "notes"],
  runKind: true,
  model: true,
  heartbeat: true,
};
export const VARIABLES: Record<LayerName, Variables> = { prefix: PREFIX, session: SESSION, turn: TURN };

export function prefixScope(agent: Agent, situation: Situation): Scope {
  return {
    agent: agent.views[situation.mode],
    mode: situation.mode,
    variant: situation.model.variant,
    tools: situation.tools.names,
    tool: situation.tools.byCapability,
    plan: situation.plan,
    unattended: situation.unattended,
    role: situation.role?.name ?? null,
    skillsCut: 0,
  };
}

export function sessionScope(agent: Agent, situation: Situation, matter: SessionMatter): Scope {
  const scope = prefixScope(agent, situation);
  scope.audience = situation.audience;
  scope.private = matter.private;
  scope.context = matter.context;
  return scope;
}

export interface TurnFacts extends Pick<Context, "now" | "notes"> {
  model: string | undefined;
}

export function turnScope(agent: Agent, situation: Situation, matter: SessionMatter, turn: TurnFacts): Scope {
  const scope = sessionScope(agent, situation, matter);
  scope.context = { now: oneLine(turn.now ?? "") || null, notes: textOrNull(turn.notes), ...matter.context };
  scope.runKind = situation.runKind;
  scope.model = turn.model === undefined ? null : oneLine(turn.model);
  scope.heartbeat = matter.heartbeat;
  return scope;
}
