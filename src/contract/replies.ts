import * as z from "zod";
import {
  AUDIENCES,
  CHANGE_CAUSES,
  ERROR_STATUS,
  type ErrorCode,
  type Format,
  LAYERS,
  PIN_SOURCES,
  type ProviderFormat,
  REMOVAL_REASONS,
  RETENTIONS,
  RUN_KINDS,
  SECTION_REASONS,
  SOURCES,
  WARNING_CODES,
} from "./codes.ts";
import { ModeField } from "./fields.ts";
import { Placement, ProviderRequest, type ProviderRequests } from "./provider-requests.ts";

const Count = z.int().min(0);
const Time = z.iso.datetime();
const Causes = z.array(z.enum(CHANGE_CAUSES));

export const Warning = z.strictObject({
  code: z.enum(WARNING_CODES),
  message: z.string(),
  agent: z.string().optional(),
  file: z.string().optional(),
  line: z.int().optional(),
});
export type Warning = z.infer<typeof Warning>;

export const ErrorReply = z.strictObject({
  code: z.enum(Object.keys(ERROR_STATUS) as ErrorCode[]),
  message: z.string(),
  issues: z.array(z.strictObject({ path: z.string(), message: z.string() })).optional(),
});
export type ErrorReply = z.infer<typeof ErrorReply>;

export const ResolveReply = z.strictObject({
  mode: ModeField,
  source: z.enum(SOURCES),
  pinnedMode: ModeField.nullable(),
  runKind: z.enum(RUN_KINDS),
  warnings: z.array(Warning),
});
export type ResolveReply = z.infer<typeof ResolveReply>;

export const TokenCounts = z.strictObject({
  prefix: Count,
  session: Count,
  turn: Count,
  total: Count.describe("Of the three layers."),
  tools: Count.nullable().describe("Of the definitions of the tools on offer. Null where only names were sent."),
  exact: z.boolean().describe("False when scaled from another tokenizer, or estimated."),
});
export type TokenCounts = z.infer<typeof TokenCounts>;

export const TurnSection = z.strictObject({
  id: z.string(),
  start: Count,
  end: Count,
  kind: z
    .enum(["clock", "dated", "text"])
    .describe("A `clock` only tells the time. A `dated` one has it among other text."),
});
export type TurnSection = z.infer<typeof TurnSection>;

const Lifetime = z.enum(RETENTIONS);

const BuildFacts = z.strictObject({
  ...ResolveReply.shape,
  audience: z.enum(AUDIENCES),
  variant: z.string(),
  tools: z.array(z.string()).describe("Offer exactly these to the model, in this order."),
  removedTools: z.array(z.strictObject({ name: z.string(), reason: z.enum(REMOVAL_REASONS) })),
  tokens: TokenCounts,
  cache: z.strictObject({
    key: z.string().max(64).describe("A hash of the bytes of the prefix that the provider is sent."),
    memoized: z.boolean(),
    changed: Causes.describe("Why the provider's cache broke: the inputs that changed the tools or the system text."),
    updated: Causes.describe("The inputs whose change went out as an update, and left the cache whole."),
    lifetimes: z.strictObject({ tools: Lifetime, prefix: Lifetime, history: Lifetime }),
  }),
  receipt: z.string().describe("Says what was built and when, with no text. For `after`, and for `POST /usage`."),
  continued: z.boolean().describe("`after` holds: the reply has no system text, so send what you sent before."),
  turnSections: z.array(TurnSection).describe("Where each section lies in the turn, in UTF-16 units."),
  builtFrom: z
    .string()
    .describe("The agent whose files were used. In a rollout it may not be the one that was asked for."),
  revision: z.string(),
});
export type BuildFacts = z.infer<typeof BuildFacts>;

const parts = {
  prompt: z.strictObject({
    prefix: z.string().nullable().describe("Null when `known` is still the right key."),
    session: z.string(),
    turn: z.string(),
  }),
};
const text = { text: z.string(), turn: z.string() };
const provider = {
  request: ProviderRequest,
  turn: z.string(),
  update: z.string().describe("What has changed since `after`, or empty. It goes after the history, and stays there."),
  placement: Placement,
};

/** The part of a reply that depends on `format`. */
export type Payload<F extends Format = Format> = F extends ProviderFormat
  ? { request: ProviderRequests[F]; turn: string; update: string; placement: Placement }
  : z.infer<z.ZodObject<F extends "text" ? typeof text : typeof parts>>;

const inEachFormat = (facts: z.ZodObject): z.ZodType =>
  z.union([facts.extend(parts), facts.extend(text), facts.extend(provider)]);

export const BuildReply = inEachFormat(BuildFacts);
export type BuildReply<F extends Format = "parts"> = BuildFacts & Payload<F>;

export const SectionReport = z.strictObject({
  id: z.string(),
  layer: z.enum(LAYERS),
  included: z.boolean(),
  reason: z.enum(SECTION_REASONS),
  tokens: Count,
});
export type SectionReport = z.infer<typeof SectionReport>;

const PreviewFacts = BuildFacts.extend({
  sections: z.array(SectionReport).describe("Every section, in prompt order."),
  modes: z
    .record(ModeField, z.strictObject({ tokens: TokenCounts }).nullable())
    .describe("The same request in each mode; null where that mode cannot be built."),
  agentWarnings: z.array(Warning).describe("What was skipped when a catalog agent was loaded."),
});
export const PreviewReply = inEachFormat(PreviewFacts);
export type PreviewReply<F extends Format = "parts"> = z.infer<typeof PreviewFacts> & Payload<F>;

export const SessionReply = z.strictObject({
  key: z.string(),
  mode: ModeField,
  source: z.enum(PIN_SOURCES),
  agent: z.string().nullable().describe("Null until a call uses a manual pin."),
  runKind: z.enum(RUN_KINDS).nullable(),
  pinnedAt: Time,
  lastUsedAt: Time,
  changes: z
    .array(
      z.strictObject({
        at: Time,
        mode: ModeField,
        source: z.enum(SOURCES),
        model: z.string().nullable(),
        cacheKey: z.string(),
        tokens: Count,
        changed: Causes,
      }),
    )
    .describe("The last ten builds that changed prefix or session text, oldest first."),
});
export type SessionReply = z.infer<typeof SessionReply>;

export const SessionsReply = z.strictObject({
  sessions: z.array(SessionReply),
  cursor: z.string().nullable().describe("Pass it back for more. A page may be short or empty before the end."),
  partial: z
    .literal(true)
    .optional()
    .describe("A shard of the Redis cluster is out of reach, and this page passed over it."),
});
export type SessionsReply = z.infer<typeof SessionsReply>;

export const CatalogReply = z.strictObject({
  revision: z.string(),
  agents: z.array(z.string()).describe("Those that can be built."),
  variants: z.array(z.string()),
  roles: z.array(z.string()),
  rollouts: z
    .array(z.strictObject({ agent: z.string(), to: z.string(), share: z.number() }))
    .describe("The agents that build a share of their sessions from another's files."),
  warnings: z.array(Warning),
  heldBack: z
    .array(
      z.strictObject({
        agent: z.string(),
        serving: z.enum(["last-good", "nothing"]),
        faults: z.array(z.strictObject({ file: z.string(), line: z.int(), message: z.string() })),
      }),
    )
    .describe("The agents whose files have a fault."),
  lastError: z.string().nullable().describe("Why the latest edit, or a part of it, is not being served."),
});
export type CatalogReply = z.infer<typeof CatalogReply>;

export const ProbeReply = z.strictObject({ status: z.literal("ok") });
