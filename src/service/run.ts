import type { LayerName } from "../contract/codes.ts";
import { joinKey } from "../engine/keys.ts";
import { type Model, routeModel } from "../engine/models.ts";
import type { Decision } from "../engine/pins.ts";
import type { Situation } from "../engine/sections.ts";
import { audienceOf } from "../engine/session-key.ts";
import { filterTools, offeredTool, type ToolSet } from "../engine/tools.ts";
import { memoKey } from "./memo-key.ts";
import type { Memos } from "./memos.ts";
import type { Subject } from "./subject.ts";

/** All that decides a prompt's bytes. */
export interface Run extends Situation {
  subject: Subject;
  model: Model;
  budget: Record<LayerName, number | undefined>;
  /** Stands for plan, unattended and role. */
  restrictions: string;
  /** The memo key of who reads the run, and of the context as it was sent, but for what goes in the turn. */
  context: string;
}

export function planRun(subject: Subject, decision: Decision, memos: Memos, disabledTools: readonly string[]): Run {
  const { request, agent, role, parent, key } = subject;
  const plan = request.plan === true || parent?.plan === true;
  const unattended = request.unattended === true || parent?.unattended === true;
  const audience = audienceOf(key, request.audience);
  const { context, budget } = request;
  const nobodyToAsk = unattended || !decision.asChat;
  const mayDelegate = !role && decision.runKind !== "subagent";
  const delegated = !mayDelegate || parent !== undefined;
  const readers = delegated ? `${audience} child` : audience;

  return {
    subject,
    mode: decision.mode,
    runKind: decision.runKind,
    model: modelFor(subject, memos),
    tools: toolsFor(subject, { plan, nobodyToAsk, mayDelegate }, memos, disabledTools),
    plan,
    unattended,
    role,
    audience,
    delegated,
    budget: {
      prefix: budget?.prefix ?? agent.budget.prefix ?? undefined,
      session: budget?.session ?? agent.budget.session ?? undefined,
      turn: budget?.turn ?? agent.budget.turn ?? undefined,
    },
    restrictions: `${+plan}${+unattended}${role?.name ?? ""}`,
    context: context
      ? memoKey([readers, context.files, context.skills, context.memory, context.environment, context.vars])
      : readers,
  };
}

function modelFor({ request, catalog: { templates } }: Subject, memos: Memos): Model {
  const raw = request.model ?? undefined;
  const key = joinKey(templates.hash, raw);
  let model = memos.models.get(key);
  if (!model) {
    model = routeModel(raw, templates.models);
    memos.models.set(key, model);
  }
  return model;
}

function toolsFor(
  { request, catalog: { templates }, agent, role, parent }: Subject,
  flags: { plan: boolean; nobodyToAsk: boolean; mayDelegate: boolean },
  memos: Memos,
  disabledTools: readonly string[],
): ToolSet {
  const access = role?.access ?? "all";
  const sent = request.tools?.map((tool) => (typeof tool === "string" ? tool : offeredTool(tool)));
  const filters = `${+flags.plan}${+flags.nobodyToAsk}${+flags.mayDelegate}${access}${parent?.toolsId ?? ""}`;
  const key = joinKey(templates.hash, agent.toolsHash, filters, sent && memoKey(sent));
  let tools = memos.toolSets.get(key);
  if (!tools) {
    const disabled = new Set([...disabledTools, ...agent.disabledTools].map((name) => name.toLowerCase()));
    const parentTools = parent && new Set(parent.tools);
    tools = filterTools(request.tools?.map(offeredTool) ?? agent.tools, templates.tools, {
      ...flags,
      access,
      disabled,
      parentTools,
    });
    memos.toolSets.set(key, tools);
  }
  return tools;
}
