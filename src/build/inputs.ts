/** The inputs of a prompt. Memo keys, the causes in `cache.changed` and a child's saved text all rest on one list of them. */
import { CHANGE_CAUSES, type ChangeCause, type LayerName } from "../contract/codes.ts";
import type { Context } from "../contract/requests.ts";
import type { Agent } from "../engine/agent.ts";
import type { Call } from "../engine/call.ts";
import { type Model, routeModel } from "../engine/models.ts";
import type { ModeChoice } from "../engine/pins.ts";
import type { Run } from "../engine/sections.ts";
import { audienceOf } from "../engine/session-key.ts";
import type { Templates } from "../engine/templates.ts";
import type { Slot } from "../sessions/store.ts";
import type { Assembler } from "./builder.ts";
import type { FoundCall } from "./find.ts";
import { keep, type Memos } from "./memos.ts";
import { type RunTools, toolsFor } from "./tools.ts";

/** All that decides a prompt's bytes. Whatever is added here needs a row in `INPUTS`. */
export interface Inputs extends Run {
  tenant: string;
  templates: Templates;
  agent: Agent;
  /** The agent came in the request. */
  inline: boolean;
  /** The audience is shared because this call or an earlier one said so. It goes into the receipt. */
  saidShared: boolean;
  model: Model;
  tools: RunTools;
  budget: Record<LayerName, number | undefined>;
  context: Context;
  /** Memo keys of the context as it was sent: of `files` and `skills`, and of `memory`, `environment` and `vars`. */
  contextKeys: { files: string; values: string };
}

/** What is memoized, in order. `files` is the start of the session layer, which sessions with the same files share. */
type Stage = "prefix" | "files" | "session" | "turn";

interface Input {
  /** The first stage that it can change. */
  stage: Stage;
  /** What `cache.changed` calls a change of it. The turn is not cached, so its inputs have no cause. */
  cause?: ChangeCause;
  /** It is text that people edit. A child keeps its saved text through such edits. */
  editable?: true;
  /** Tells its values apart. */
  id(inputs: Inputs): string;
}

const INPUTS: readonly Input[] = [
  { stage: "prefix", cause: "templates", editable: true, id: (it) => it.templates.hash },
  { stage: "prefix", cause: "agent", editable: true, id: (it) => it.agent.hash },
  { stage: "prefix", cause: "mode", id: (it) => it.mode },
  { stage: "prefix", cause: "variant", id: (it) => it.model.variant },
  { stage: "prefix", cause: "tools", id: (it) => it.tools.id },
  { stage: "prefix", cause: "restrictions", id: (it) => `${+it.plan}${+it.unattended}${it.role?.name ?? ""}` },
  { stage: "prefix", cause: "budget", id: (it) => budgetId(it, "prefix") },
  // The tenant shapes no bytes. It keeps the memos of what callers send apart.
  { stage: "prefix", id: (it) => (it.inline ? it.tenant : "") },
  { stage: "files", id: (it) => it.tenant },
  { stage: "files", cause: "context", id: (it) => (it.delegated ? `${it.audience} child` : it.audience) },
  { stage: "files", cause: "context", editable: true, id: (it) => it.contextKeys.files },
  { stage: "session", cause: "context", editable: true, id: (it) => it.contextKeys.values },
  { stage: "session", cause: "budget", id: (it) => budgetId(it, "session") },
  { stage: "session", id: (it) => it.tools.hash },
  { stage: "turn", id: (it) => budgetId(it, "turn") },
  { stage: "turn", id: (it) => it.runKind },
  { stage: "turn", id: (it) => it.model.raw ?? "" },
];
const BY_STAGE = Map.groupBy(INPUTS, ({ stage }) => stage);
const BY_CAUSE = Map.groupBy(INPUTS, ({ cause }) => cause);
const FIXED = INPUTS.filter(({ cause, editable }) => cause && !editable);

/** A budget is in the model's own tokens, so with one the model's factor shapes the bytes too. */
function budgetId({ budget, model }: Inputs, layer: LayerName): string {
  return budget[layer] === undefined ? "" : `${budget[layer]}/${model.facts.tokenFactor}`;
}

function idsOf(inputs: Inputs, rows: readonly Input[] = []): string[] {
  return rows.map((row) => row.id(inputs));
}

/** The key of a stage's memo. `before` stands for the inputs of all the stages before it. */
export function memoKey(inputs: Inputs, stage: Stage, before = ""): string {
  let key = before;
  for (const { id } of BY_STAGE.get(stage) ?? []) key += `\n${id(inputs)}`;
  return key;
}

/** For a session to compare with its next build. */
export function idsByCause(inputs: Inputs): Record<ChangeCause, string> {
  const entries = CHANGE_CAUSES.map((cause) => [cause, idsOf(inputs, BY_CAUSE.get(cause)).join(" ")]);
  return Object.fromEntries(entries);
}

/** Of the inputs that shape the system text and are no edit of it. */
export function fixedIds(inputs: Inputs): string {
  let ids = "";
  for (const { id } of FIXED) ids += `${id(inputs)}\n`;
  return ids;
}

/** A child keeps its saved text for as long as this stays the same. Callers may give two inline agents one id. */
export function childSignature(inputs: Inputs): string {
  return fixedIds(inputs) + (inputs.inline ? `inline ${inputs.agent.hash}` : inputs.agent.id);
}

const NO_CONTEXT: Context = {};

export function inputsOf(
  call: FoundCall,
  { mode, runKind, asChat }: ModeChoice,
  slot: Slot | undefined,
  assembler: Assembler,
): Inputs {
  const { request, templates, agent, role, parent } = call;
  const { memos } = assembler;
  const plan = request.plan === true || parent?.plan === true;
  const unattended = request.unattended === true || parent?.unattended === true || !asChat;
  const mayDelegate = !role && runKind !== "subagent";
  const wasShared = slot?.record?.shared === true || (typeof call.after === "object" && call.after.call.shared);
  const saidShared = request.audience ? request.audience === "shared" : wasShared;
  const context = request.context ?? NO_CONTEXT;
  const { files, skills, memory, environment, vars } = context;

  return {
    tenant: call.tenant,
    templates,
    agent,
    inline: typeof request.agent !== "string",
    mode,
    runKind,
    model: modelFor(request.model ?? undefined, templates, memos),
    tools: toolsFor(call, mode, { plan, unattended, mayDelegate }, assembler),
    plan,
    unattended,
    role,
    audience: audienceOf(call.key, request.audience, saidShared || mayBeShared(call, slot)),
    saidShared,
    delegated: !mayDelegate || parent !== undefined,
    budget: {
      prefix: request.budget?.prefix ?? agent.budget.prefix ?? undefined,
      session: request.budget?.session ?? agent.budget.session ?? undefined,
      turn: request.budget?.turn ?? agent.budget.turn ?? undefined,
    },
    context,
    contextKeys: {
      files: files || skills ? memos.keyOf([files, skills]) : "",
      values: memory || environment || vars ? memos.keyOf([memory, environment, vars]) : "",
    },
  };
}

/** In an outage, a session that this replica never saw may be one that another was told is shared. */
function mayBeShared({ key }: Call, slot: Slot | undefined): boolean {
  return slot?.unseen === true && key?.audience === undefined;
}

export function modelFor(raw: string | undefined, templates: Templates, memos: Memos): Model {
  const key = templates.hash + (raw ?? "");
  return memos.models.get(key) ?? keep(memos.models, key, routeModel(raw, templates.models));
}
