import type { Catalog } from "../catalog/load.ts";
import { fieldError, listNames, PromptgateError, quote } from "../contract/error.ts";
import type { BuildRequest } from "../contract/requests.ts";
import type { Agent } from "../engine/agent.ts";
import { createInlineAgent } from "../engine/inline-agent.ts";
import { type Decision, decide } from "../engine/pins.ts";
import type { Role } from "../engine/sections.ts";
import { type KeyFacts, readKey } from "../engine/session-key.ts";
import type { Work } from "../engine/work.ts";
import type { SessionRecord, SessionStore } from "../sessions/store.ts";
import { memoKey } from "./memo-key.ts";
import type { Memos } from "./memos.ts";
import { pace } from "./pace.ts";
import { bytesOf } from "./sizes.ts";

/** What a child inherits. */
export interface Parent {
  plan: boolean;
  unattended: boolean;
  tools: readonly string[];
  toolsId: string;
}

/** A request with its names looked up, in the one catalog that it will see from start to end. */
export interface Subject {
  request: BuildRequest;
  catalog: Catalog;
  agent: Agent;
  role: Role | undefined;
  key: KeyFacts | undefined;
  parent: Parent | undefined;
  now: number;
}

export async function findSubject(
  request: BuildRequest,
  catalog: Catalog,
  memos: Memos,
  store: SessionStore,
  now: number,
): Promise<Subject> {
  const agent =
    typeof request.agent === "string"
      ? catalogAgent(request.agent, catalog)
      : await pace(inlineAgent(request.agent, catalog, memos));
  const role = request.role ? catalog.templates.roles.get(request.role) : undefined;
  if (request.role && !role)
    throw fieldError("role", `${quote(request.role)} is not one of ${listNames(catalog.templates.roles.keys())}`);
  const parent = request.parent ? await readParent(request.parent, store) : undefined;
  return {
    request,
    catalog,
    agent,
    role,
    key: request.sessionKey ? readKey(request.sessionKey) : undefined,
    parent,
    now,
  };
}

function catalogAgent(id: string, { agents }: Catalog): Agent {
  const agent = agents.get(id);
  if (!agent)
    throw new PromptgateError(
      "unknown-agent",
      `There is no agent ${quote(id)}. There are: ${listNames(agents.keys())}.`,
    );
  return agent;
}

function* inlineAgent(sent: Exclude<BuildRequest["agent"], string>, { templates }: Catalog, memos: Memos): Work<Agent> {
  const key = templates.hash + memoKey(sent);
  const known = memos.inlineAgents.get(key);
  if (known) return known.agent;
  yield;
  const agent = yield* createInlineAgent(sent, templates);
  memos.inlineAgents.set(key, { agent, bytes: 4096 + 2 * bytesOf(sent) + bytesOf(agent.warnings) });
  return agent;
}

/** A child is refused rather than built without restrictions that it should have had. */
async function readParent(key: string, store: SessionStore): Promise<Parent> {
  const { record, degraded } = await store.peek(readKey(key));
  if (degraded)
    throw new PromptgateError(
      "store-unavailable",
      "parent: its restrictions cannot be read while the session store is out of reach.",
    );
  if (!record?.last || !record.tools)
    throw fieldError("parent", "no build is recorded for this session", "unknown-parent");
  return {
    plan: record.last.plan,
    unattended: record.last.unattended,
    tools: record.tools,
    toolsId: record.last.tools,
  };
}

export function decideFor({ request, agent, role, key, now }: Subject, record: SessionRecord | undefined): Decision {
  const statedKind = request.runKind ?? (role ? "subagent" : key?.runKind);
  const override = request.mode ?? undefined;
  return decide(
    { agent: agent.id, agentMode: agent.mode, override, statedKind, child: role !== undefined, now },
    record?.pin,
  );
}
