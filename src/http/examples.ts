import type { BuildReply, ErrorReply, ResolveReply, SessionReply } from "../contract/replies.ts";
import type { BuildRequest } from "../contract/requests.ts";

const requests: BuildRequest[] = [
  { agent: "assistant", sessionKey: "agent:assistant:heartbeat", context: { now: "Sat 2 Jan 2027, 09:00 KST" } },
  {
    agent: "coder",
    sessionKey: "agent:coder:main",
    model: "claude-opus-5-5",
    tools: ["Read", "Edit", "Bash", { name: "crm_get", readOnly: true }],
    context: {
      files: [{ path: "AGENTS.md", content: "Run `make test` before you commit." }],
      environment: { cwd: "/srv/app" },
    },
    format: "anthropic",
  },
  { agent: { id: "labeller", name: "Labeller" }, mode: "none" },
];

const resolved: ResolveReply = {
  mode: "minimal",
  source: "run-kind",
  pinnedMode: "minimal",
  runKind: "heartbeat",
  warnings: [],
};

const built: BuildReply = {
  mode: "none",
  source: "override",
  pinnedMode: null,
  runKind: "chat",
  audience: "unknown",
  variant: "fallback",
  tools: [],
  removedTools: [],
  tokens: { prefix: 8, session: 0, turn: 0, total: 8, tools: null, exact: false },
  cache: {
    key: "0123456789abcdef0123456789abcdef",
    memoized: false,
    changed: [],
    updated: [],
    lifetimes: { tools: "short", prefix: "short", history: "short" },
  },
  receipt: "1.WyIiLDEyMzRd.0k3j9x2.1b7f0qa",
  continued: false,
  turnSections: [],
  builtFrom: "labeller",
  revision: "0123456789ab",
  warnings: [],
  prompt: { prefix: "You are Labeller, an AI agent.", session: "", turn: "" },
};

const session: SessionReply = {
  key: "agent:assistant:cron:digest",
  mode: "task",
  source: "run-kind",
  agent: "assistant",
  runKind: "cron",
  pinnedAt: "2027-01-02T00:00:00.000Z",
  lastUsedAt: "2027-01-02T09:00:00.000Z",
  changes: [],
};

const message = '"minmal" is not one of full, task, minimal, none';
const refused: ErrorReply = {
  code: "invalid-request",
  message: `mode: ${message}`,
  issues: [{ path: "mode", message }],
};

/** For the OpenAPI document, by the name of the schema. */
export const EXAMPLES: Record<string, readonly object[]> = {
  BuildRequest: requests,
  ResolveReply: [resolved],
  BuildReply: [built],
  PinRequest: [{ mode: "task" }],
  SessionReply: [session],
  ErrorReply: [refused],
};
