/** Looks up what a request names. */
import type { Catalog, HeldBack } from "../catalog/load.ts";
import type { InlineRules } from "../catalog/rules/inline.ts";
import { viewOf } from "../catalog/view.ts";
import { type Caller, seesAgent } from "../contract/caller.ts";
import { fieldError, listNames, PromptgateError, quote } from "../contract/error.ts";
import type { Warning } from "../contract/replies.ts";
import type { BuildRequest, InlineAgent } from "../contract/requests.ts";
import type { Agent } from "../engine/agent.ts";
import type { Call, Parent } from "../engine/call.ts";
import { createInlineAgent } from "../engine/inline-agent.ts";
import { sideOf } from "../engine/rollout.ts";
import type { Role } from "../engine/sections.ts";
import { type KeyFacts, keyIn } from "../engine/session-key.ts";
import type { Templates } from "../engine/templates.ts";
import type { Work } from "../engine/work.ts";
import type { SessionStore } from "../sessions/store.ts";
import type { Builder } from "./builder.ts";
import { keep } from "./memos.ts";
import { pace } from "./pace.ts";
import { type Receipt, readReceipt, sessionMark } from "./receipt.ts";
import { bytesOf } from "./sizes.ts";

export interface FoundCall extends Call {
  /** The receipt in `after`, if it can be read and is this session's. Otherwise why not, or undefined if none was sent. */
  after?: Receipt | "cannot be read" | "is of another session";
  /** Set for an inline agent, where the catalog has rules. */
  inlineRules?: InlineRules;
}

export async function findCall(request: BuildRequest, caller: Caller, builder: Builder): Promise<FoundCall> {
  const { tenant } = builder;
  const catalog = viewOf(builder.catalog.current, caller);
  const key = request.sessionKey ? keyIn(tenant, request.sessionKey) : undefined;
  const { agent, templates, rollout, heldBackWarning, inlineRules } =
    typeof request.agent === "string"
      ? fromCatalog(request.agent, key, catalog)
      : await pace(fromRequest(request.agent, caller, catalog, builder));
  return {
    request,
    tenant,
    now: builder.clock(),
    revision: catalog.revision,
    templates,
    agent,
    rollout,
    heldBackWarning,
    inlineRules,
    role: request.role ? findRole(request.role, templates) : undefined,
    key,
    after: request.after == null ? undefined : findReceipt(request.after, request.sessionKey, tenant),
    parent: request.parent ? await findParent(keyIn(tenant, request.parent), builder.sessions) : undefined,
  };
}

function findReceipt(text: string, sessionKey: BuildRequest["sessionKey"], tenant: string): FoundCall["after"] {
  const receipt = readReceipt(text);
  if (!receipt) return "cannot be read";
  return receipt.call.session === sessionMark(sessionKey) && receipt.call.tenant === tenant
    ? receipt
    : "is of another session";
}

type FoundAgent = Pick<FoundCall, "agent" | "templates" | "rollout" | "heldBackWarning" | "inlineRules">;

function fromCatalog(id: string, key: KeyFacts | undefined, catalog: Catalog): FoundAgent {
  const agent = findAgent(id, catalog);
  const held = catalog.heldBack.get(id);
  const heldBackWarning = held && warningOf(held);
  const next = catalog.rollouts.get(id);
  const rollout = next && sideOf(next, key);
  return next && rollout?.moved
    ? { agent: next.agent, templates: catalog.templates, rollout, heldBackWarning }
    : { agent, templates: held?.templates ?? catalog.templates, rollout, heldBackWarning };
}

function* fromRequest(sent: InlineAgent, caller: Caller, catalog: Catalog, builder: Builder): Work<FoundAgent> {
  if (!seesAgent(caller, sent.id)) throw fieldError("agent.id", "is not among the agents of this token", "forbidden");
  const { templates, rules } = catalog;
  // Whoever may name any tenant also runs the catalog. A tenant cannot free itself from a rule.
  const inlineRules = rules.length > 0 ? { rules, mayOptOut: caller.tenant === undefined } : undefined;
  return { agent: yield* readInlineAgent(sent, templates, builder), templates, inlineRules };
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
  const message = held.onlyRollout
    ? `All sessions are built from the agent's own files, since its rollout has a fault. ${causeOf(held)}`
    : `This is the agent's last good version, since its files cannot be loaded. ${causeOf(held)}`;
  return { code: "agent-held-back", message, agent, file, line };
}

/** The first fault, kept short. `/catalog` has them all. */
function causeOf({ faults: [first, ...others] }: HeldBack): string {
  const cause = `${first?.file}:${first?.line}: ${first?.message.slice(0, 500)}`.toWellFormed();
  return others.length > 0 ? `${cause} (and ${others.length} more)` : cause;
}

function* readInlineAgent(sent: InlineAgent, templates: Templates, { tenant, memos }: Builder): Work<Agent> {
  const key = `${templates.hash}${tenant} ${memos.keyOf(sent)}`;
  const known = memos.inlineAgents.get(key);
  if (known) return known.agent;
  yield;
  const agent = yield* createInlineAgent(sent, templates);
  // An agent that opts out of sections has its own copy of each one's settings.
  const bytes = 4096 + 200 * templates.sections.length + 2 * bytesOf(sent) + bytesOf(agent.warnings);
  return keep(memos.inlineAgents, key, { agent, bytes }).agent;
}

function findRole(name: string, { roles }: Templates): Role {
  const role = roles.get(name);
  if (role) return role;
  throw fieldError("role", `${quote(name)} is not one of ${listNames(roles.keys())}`);
}

/** A child is refused rather than built without restrictions that it should have had. */
async function findParent(key: KeyFacts, sessions: SessionStore): Promise<Parent> {
  const { record, degraded } = await sessions.peekParent(key);
  if (degraded) {
    const message = "parent: its restrictions cannot be read while the session store is out of reach.";
    throw new PromptgateError("store-unavailable", message);
  }
  if (!record?.limits || !record.tools)
    throw fieldError("parent", "no build is recorded for this session", "unknown-parent");
  return { ...record.limits, tools: record.tools };
}
