/** The variables of each layer. A template cannot read outside its layer, because nothing else is passed to it. */
import { CAPABILITIES, type LayerName } from "../contract/codes.ts";
import type { Context } from "../contract/requests.ts";
import type { Agent } from "./agent.ts";
import type { VisibleFiles, VisibleValues } from "./context.ts";
import type { Run, Scope } from "./sections.ts";
import { oneLine, textOrNull } from "./text.ts";

/** Each variable with its fields, or `true` where any field may be read. */
export type Variables = Record<string, readonly string[] | true>;

const PREFIX: Variables = {
  agent: [
    "name",
    "otherName",
    "vars",
    "persona",
    "instructions",
    "team",
    "boundaries",
    "minimalOnly",
    "scopedRules",
    "skills",
    "pinnedSkills",
  ],
  mode: true,
  variant: true,
  tools: true,
  noTools: true,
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

export function prefixScope(agent: Agent, run: Run): Scope {
  return {
    agent: agent.views[run.mode],
    mode: run.mode,
    variant: run.model.variant,
    tools: run.tools.names,
    noTools: run.tools.stated && run.tools.names.length === 0,
    tool: run.tools.byCapability,
    plan: run.plan,
    unattended: run.unattended,
    role: run.role?.name ?? null,
    skillsCut: 0,
  };
}

export function sessionScope(agent: Agent, run: Run, shown: VisibleFiles, values: VisibleValues): Scope {
  const { memory, environment, vars } = values;
  const scope = prefixScope(agent, run);
  scope.audience = run.audience;
  scope.private = shown.private;
  scope.context = { files: shown.files, skills: shown.skills, memory, environment, vars };
  return scope;
}

export interface TurnFacts extends Pick<Context, "now" | "notes"> {
  model: string | undefined;
}

export function turnScope(agent: Agent, run: Run, shown: VisibleFiles, values: VisibleValues, turn: TurnFacts): Scope {
  const scope = sessionScope(agent, run, shown, values);
  scope.context = { now: oneLine(turn.now ?? "") || null, notes: textOrNull(turn.notes), ...(scope.context as Scope) };
  scope.runKind = run.runKind;
  scope.model = turn.model === undefined ? null : oneLine(turn.model);
  scope.heartbeat = shown.heartbeat;
  return scope;
}
