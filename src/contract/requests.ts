import * as z from "zod";
import { FORMATS, RETENTIONS, RUN_KINDS } from "./codes.ts";
import {
  AgentSettings,
  Budget,
  ModeField,
  Name,
  Path,
  Scalars,
  SectionSettings,
  SessionKey,
  Tenant,
  Text,
} from "./fields.ts";
import { LIMITS } from "./limits.ts";
import { Tools } from "./tools.ts";

export const SentFile = z.strictObject({ path: Path, content: Text });
export type SentFile = z.infer<typeof SentFile>;

export const SentSkill = z.strictObject({ name: Name, description: Text, location: Path.nullish() });
export type SentSkill = z.infer<typeof SentSkill>;

const Files = z.array(SentFile).max(LIMITS.files).nullish();
const Skills = z.array(SentSkill).max(LIMITS.skills).nullish();

export const InlineAgent = z
  .strictObject({
    id: Name,
    ...AgentSettings.shape,
    files: Files,
    skills: Skills,
    sections: z
      .array(z.strictObject({ id: Name, ...SectionSettings.shape, text: Text }))
      .max(LIMITS.sections)
      .nullish(),
  })
  .describe("An agent that the caller keeps. Its text is data, never a template.");
export type InlineAgent = z.infer<typeof InlineAgent>;

export const Context = z.strictObject({
  files: Files,
  skills: Skills,
  memory: Text.nullish(),
  environment: Scalars.nullish(),
  vars: Scalars.nullish(),
  now: Text.nullish().describe("The date and time as the model should read them. Goes in the turn."),
  notes: Text.nullish().describe("Goes in the turn."),
});
export type Context = z.infer<typeof Context>;

const Receipt = z.string().max(LIMITS.receiptLength);

export const BuildRequest = z
  .strictObject({
    agent: z.union([Name, InlineAgent], "expected an agent's id or an inline agent"),
    tenant: Tenant.nullish(),
    sessionKey: SessionKey.nullish().describe("The first call with a key pins its mode."),
    mode: ModeField.nullish().describe("Overrides every other rule for this call."),
    runKind: z.enum(RUN_KINDS).nullish(),
    audience: z.enum(["private", "shared"]).nullish(),
    model: SessionKey.nullish().describe("A model id, as any gateway spells it."),
    tools: Tools.nullish(),
    plan: z.boolean().nullish(),
    unattended: z.boolean().nullish(),
    role: Name.nullish().describe("Builds a child with this role."),
    parent: SessionKey.nullish().describe("The session whose restrictions and tools bound this call."),
    context: Context.nullish(),
    budget: Budget.nullish(),
    format: z.enum(FORMATS).nullish(),
    retention: z
      .enum([...RETENTIONS, "auto"])
      .nullish()
      .describe("The provider's cache lifetime. `auto` takes the one that has paid best for calls like this."),
    after: Receipt.nullish().describe(
      "With a provider's format: the `receipt` of the last reply that the conversation's model has answered.",
    ),
    historyTokens: z
      .int()
      .min(0)
      .max(LIMITS.usageTokens)
      .nullish()
      .describe("About how long the history is. `auto` goes by it where no usage is reported."),
    known: Name.nullish().describe("With `parts`: the `cache.key` of a prefix that the caller holds."),
  })
  .describe("Only `agent` is required, and null means absent.");
export type BuildRequest = z.infer<typeof BuildRequest>;

export const UsageRequest = z.strictObject({
  tenant: Tenant.nullish().describe("Refuses the receipts of others. Without it, each counts for its own tenant."),
  reports: z
    .array(
      z.strictObject({
        receipt: Receipt,
        usage: z.unknown().describe("The provider's, the AI SDK's or LangChain's usage object, as it came."),
      }),
    )
    .max(LIMITS.reports),
});
export type UsageRequest = z.infer<typeof UsageRequest>;

export const PreviewQuery = z.strictObject({
  agent: Name,
  tenant: Tenant.optional(),
  mode: ModeField.optional(),
  model: SessionKey.optional(),
  tools: Text.optional().describe("Names, separated by commas. Empty for no tools."),
});
export type PreviewQuery = z.infer<typeof PreviewQuery>;

export const SessionParams = z.strictObject({ key: SessionKey });

export const TenantQuery = z.strictObject({ tenant: Tenant.optional() });
export type TenantQuery = z.infer<typeof TenantQuery>;

export const PinRequest = z.strictObject({ mode: ModeField });

/** For a key that a path cannot carry. Browsers and proxies resolve `..`, and many proxies decode `%2F`. */
export const SessionQuery = TenantQuery.extend(SessionParams.shape);

export const SessionsQuery = TenantQuery.extend({
  q: Text.max(LIMITS.keyLength).optional().describe("Any part of the key, in any case, with or without accents."),
  agent: Name.optional(),
  mode: ModeField.optional(),
  cursor: z
    .string()
    .min(1)
    .max(4 * LIMITS.pathLength)
    .optional(),
});
export type SessionsQuery = z.infer<typeof SessionsQuery>;

export const StatsQuery = TenantQuery.extend({ agent: Name.optional() });
export type StatsQuery = z.infer<typeof StatsQuery>;
