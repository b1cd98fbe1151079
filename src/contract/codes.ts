/** The closed lists of the API. This file imports nothing, so that a client or the command line can load it for free. */

/** Heaviest first. */
export const MODES = ["full", "task", "minimal", "none"] as const;
export type Mode = (typeof MODES)[number];

export const RUN_KINDS = ["chat", "cron", "subagent", "heartbeat"] as const;
export type RunKind = (typeof RUN_KINDS)[number];

export const SOURCES = ["override", "pin", "run-kind", "agent", "default"] as const;
export type Source = (typeof SOURCES)[number];

export const PIN_SOURCES = ["override", "run-kind", "agent", "default", "manual"] as const;
export type PinSource = (typeof PIN_SOURCES)[number];

export const AUDIENCES = ["private", "shared", "unknown"] as const;
export type Audience = (typeof AUDIENCES)[number];

/** In prompt order. */
export const LAYERS = ["prefix", "session", "turn"] as const;
export type LayerName = (typeof LAYERS)[number];

export const KEEPS = ["essential", "normal", "polish"] as const;
export type Keep = (typeof KEEPS)[number];

export const ACCESS_LEVELS = ["all", "verify", "read-only"] as const;
export type Access = (typeof ACCESS_LEVELS)[number];

export const CAPABILITIES = [
  "read",
  "search",
  "edit",
  "shell",
  "ask",
  "lsp",
  "web-search",
  "web-fetch",
  "delegate",
  "skill-search",
  "memory",
] as const;
export type Capability = (typeof CAPABILITIES)[number];

export const PROVIDER_FORMATS = ["anthropic", "openai-chat", "openai-responses", "gemini", "bedrock"] as const;
export type ProviderFormat = (typeof PROVIDER_FORMATS)[number];

export const FORMATS = ["parts", "text", ...PROVIDER_FORMATS] as const;
export type Format = (typeof FORMATS)[number];

export const RETENTIONS = ["short", "long", "off"] as const;
export type Retention = (typeof RETENTIONS)[number];

/** For the tools, the prefix and the history. Session text goes with the history. */
export type Lifetimes = Record<"tools" | "prefix" | "history", Retention>;

export const CHANGE_CAUSES = [
  "templates",
  "agent",
  "mode",
  "variant",
  "tools",
  "restrictions",
  "budget",
  "context",
] as const;
export type ChangeCause = (typeof CHANGE_CAUSES)[number];

export const MISS_CAUSES = [...CHANGE_CAUSES, "expired", "unexplained"] as const;
export type MissCause = (typeof MISS_CAUSES)[number];

export const ADVICE_CODES = [
  "modes-cost-more",
  "below-minimum",
  "use-auto",
  "send-after",
  "keep-stable",
  "check-path",
  "add-price",
] as const;
export type AdviceCode = (typeof ADVICE_CODES)[number];

export const REMOVAL_REASONS = [
  "disabled",
  "plan",
  "unattended",
  "child",
  "role-access",
  "parent-lacks",
  "mode",
] as const;
export type RemovalReason = (typeof REMOVAL_REASONS)[number];

export const SECTION_REASONS = [
  "included",
  "omitted",
  "builtins-off",
  "mode",
  "needs-tool",
  "plan",
  "unattended",
  "child",
  "variant",
  "audience",
  "run-kind",
  "empty",
  "withheld",
  "budget",
] as const;
export type SectionReason = (typeof SECTION_REASONS)[number];

export const VERDICTS = ["repays", "too-little-traffic", "below-minimum", "caching-off", "unknown-model"] as const;
export type Verdict = (typeof VERDICTS)[number];

/** What a token may do. `build` takes in resolving, previews, usage and the catalog; `read` is for sessions, stats and metrics. */
export const PERMISSIONS = ["build", "read", "pin"] as const;
export type Permission = (typeof PERMISSIONS)[number];

export const WARNING_CODES = [
  "pin-stale",
  "private-withheld",
  "tool-unknown",
  "file-unused",
  "file-duplicate",
  "file-overridden",
  "file-inherited",
  "file-unreadable",
  "link-not-followed",
  "import-not-followed",
  "gate-misplaced",
  "gate-unmatched",
  "no-instructions",
  "heartbeat-empty",
  "folder-not-searched",
  "skill-invalid",
  "skill-duplicate",
  "skill-disabled",
  "skill-misplaced",
  "skill-unavailable",
  "pinned-skill-missing",
  "empty-prefix",
  "budget-file-cut",
  "budget-skills-cut",
  "budget-section-dropped",
  "no-cache-markers",
  "retention-unavailable",
  "marker-order",
  "receipt-unusable",
  "store-degraded",
  "agent-held-back",
  "more-warnings",
] as const;
export type WarningCode = (typeof WARNING_CODES)[number];

export const ERROR_STATUS = {
  "invalid-request": 400,
  "invalid-json": 400,
  "limit-exceeded": 400,
  unauthorized: 401,
  forbidden: 403,
  "not-found": 404,
  "unknown-agent": 404,
  "unknown-parent": 404,
  "unknown-session": 404,
  "request-timeout": 408,
  "body-too-large": 413,
  "unsupported-media-type": 415,
  "empty-prefix": 422,
  "over-budget": 422,
  "render-failed": 422,
  "rule-broken": 422,
  internal: 500,
  overloaded: 503,
  "not-ready": 503,
  "store-unavailable": 503,
  "agent-unavailable": 503,
} as const;
export type ErrorCode = keyof typeof ERROR_STATUS;
