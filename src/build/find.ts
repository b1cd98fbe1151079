/** Looks up what a request names. */
import type { Catalog, HeldBack } from "../catalog/load.ts";
import { fieldError, listNames, PromptgateError, quote } from "../contract/error.ts";
import type { Warning } from "../contract/replies.ts";
import type { BuildRequest, InlineAgent } from "../contract/requests.ts";
import type { Agent } from "../engine/agent.ts";
import type { Call, Parent } from "../engine/call.ts";
import { createInlineAgent } from "../engine/inline-agent.ts";
import type { Role } from "../engine/sections.ts";
import { readKey } from "../engine/session-key.ts";
import type { Templates } from "../engine/templates.ts";
import type { Work } from "../engine/work.ts";
import type { SessionStore } from "../sessions/store.ts";
import type { Builder } from "./builder.ts";
import { keep, type Memos } from "./memos.ts";
import { pace } from "./pace.ts";
import { bytesOf } from "./sizes.ts";

export async function findCall(request: BuildRequest, builder: Builder): Promise<Call> {
  const catalog = builder.catalog.current;
  const heldBack = typeof request.agent === "string" ? catalog.heldBack.get(request.agent) : undefined;
  const templates = heldBack?.templates ?? catalog.templates;
  return {
    request,
    now: builder.clock(),
    revision: catalog.revision,
    templates,
    agent:
      typeof request.agent === "string"
        ? findAgent(request.agent, catalog)
        : await pace(readInlineAgent(request.agent, catalog, builder.memos)),
    heldBackWarning: heldBack && warningOf(heldBack),
    role: request.role ? findRole(request.role, templates) : undefined,
    key: request.sessionKey ? readKey(request.sessionKey) : undefined,
    parent: request.parent ? await findParent(request.parent, builder.sessions) : undefined,
  };
}

function findAgent(id: string, { agents, heldBack }: Catalog): Agent {
  const agent = agents.get(id);
  if (agent) return agent;
  const held = heldBack.get(id);
  if (held) throw new PromptgateError("agent-unavailable", `The agent ${quote(id)} cannot be loaded. ${causeOf(held)}`);
  throw new PromptgateError("unknown-agent", `There is no agent ${quote(id)}. There are: ${listNames(agents.keys())}.`);
}

function warningOf(held: HeldBack): Warning {
  const { agent, file, line } = held.faults[0] ?? {};
  const message = `This is the agent's last good version, since its files cannot be loaded. ${causeOf(held)}`;
  return { code: "agent-held-back", message, agent, file, line };
}

/** The first fault, kept short. `/catalog` has them all. */
function causeOf({ faults: [first, ...others] }: HeldBack): string {
  const cause = `${first?.file}:${first?.line}: ${first?.message.slice(0, 500)}`.toWellFormed();
  return others.length > 0 ? `${cause} (and ${others.length} more)` : cause;
}

function* readInlineAgent(sent: InlineAgent, { templates }: Catalog, memos: Memos): Work<Agent> {
  const key = templates.hash + memos.keyOf(sent);
  const known = memos.inlineAgents.get(key);
  if (known) return known.agent;
  yield;
  const agent = yield* createInlineAgent(sent, templates);
  return keep(memos.inlineAgents, key, { agent, bytes: 4096 + 2 * bytesOf(sent) + bytesOf(agent.warnings) }).agent;
}

function findRole(name: string, { roles }: Templates): Role {
  const role = roles.get(name);
  if (role) return role;
  throw fieldError("role", `${quote(name)} is not one of ${listNames(roles.keys())}`);
}

/** A child is refused rather than built without restrictions that it should have had. */
async function findParent(key: string, sessions: SessionStore): Promise<Parent> {
  const { record, degraded } = await sessions.peekParent(readKey(key));
  if (degraded) {
    const message = "parent: its restrictions cannot be read while the session store is out of reach.";
    throw new PromptgateError("store-unavailable", message);
  }
  if (!record?.limits || !record.tools)
    throw fieldError("parent", "no build is recorded for this session", "unknown-parent");
  return { ...record.limits, tools: record.tools };
}
