import * as z from "zod";
import { ADVICE_CODES, CHANGE_CAUSES, MISS_CAUSES, RETENTIONS, RUN_KINDS, VERDICTS } from "./codes.ts";
import { ModeField } from "./fields.ts";

const Count = z.int().min(0);

export const Figures = z.strictObject({
  builds: Count,
  tokens: z.strictObject({ total: Count, mean: z.number(), max: Count }),
  tokensSaved: Count.describe("Prefix tokens against full mode's, before any cache discount."),
  sessionTokensSaved: Count.describe("The same for the session text that the mode leaves out."),
});
export type Figures = z.infer<typeof Figures>;

export const EstimatedDollars = z
  .strictObject({
    withModesAndCache: z.number(),
    withModesOnly: z.number(),
    withCacheOnly: z
      .number()
      .describe("One full prompt and all tools on every run, in one cache with the short lifetime."),
    withNeither: z.number(),
  })
  .describe("An estimate of what tools and prefixes cost at list prices, taking each build for one call.");
export type EstimatedDollars = z.infer<typeof EstimatedDollars>;

export const PrefixStats = z.strictObject({
  key: z.string(),
  agent: z.string(),
  mode: ModeField,
  model: z.string().nullable(),
  retention: z.enum(RETENTIONS).describe("As the format could ask it of this model."),
  tokens: Count,
  toolTokens: Count.nullable().describe("Of the tool definitions before it. Null where only names were sent."),
  builds: Count,
  warmShare: z.number().describe("The share of builds that came within the cache lifetime of the one before."),
  verdict: z.enum(VERDICTS),
  reason: z.string(),
  estimatedDollars: EstimatedDollars.nullable().describe("Null where the model's price is not known."),
});
export type PrefixStats = z.infer<typeof PrefixStats>;

export const BillFigures = z.strictObject({
  reported: z.strictObject({
    calls: Count,
    tokens: z.strictObject({ plain: Count, read: Count, written: Count }),
    dollars: z.number().describe("Of input, at list prices."),
  }),
  misses: z
    .record(z.enum(MISS_CAUSES), z.strictObject({ calls: Count, tokens: Count, dollars: z.number() }))
    .describe("Reported calls that read much less from the cache than was sent before, and what that cost."),
  withOnePrompt: z
    .strictObject({ dollars: z.number() })
    .describe("The reported calls with one full prompt and all tools, in one cache with the short lifetime."),
  unpriced: z
    .strictObject({ calls: Count, builds: Count, models: z.array(z.string()) })
    .describe("The reported calls that `dollars` leaves out, and the builds that `estimatedDollars` does."),
});
export type BillFigures = z.infer<typeof BillFigures>;

export const Advice = z.strictObject({
  code: z.enum(ADVICE_CODES),
  agent: z.string(),
  message: z.string(),
  setting: z.string().describe("What to change."),
  dollars: z.number().describe("About what that would have saved so far."),
});
export type Advice = z.infer<typeof Advice>;

export const Bill = BillFigures.extend({
  modes: z.record(ModeField, BillFigures),
  runKinds: z.record(z.enum(RUN_KINDS), BillFigures),
  models: z.record(z.string(), BillFigures),
  advice: z.array(Advice).describe("The largest saving first."),
});
export type Bill = z.infer<typeof Bill>;

export const RolloutSide = z.strictObject({
  builds: Count,
  tokens: z.strictObject({ total: Count, mean: z.number() }),
  bill: BillFigures,
  estimatedDollars: EstimatedDollars.nullable(),
});
export type RolloutSide = z.infer<typeof RolloutSide>;

export const RolloutStats = z
  .strictObject({
    agent: z.string(),
    to: z.string(),
    share: z.number().nullable().describe("As it is now. Null once the rollout is over."),
    stayed: RolloutSide,
    moved: RolloutSide,
  })
  .describe(
    "The calls during a rollout: those built from the agent's own files, and those built from the files of `to`.",
  );
export type RolloutStats = z.infer<typeof RolloutStats>;

export const StatsReply = z.strictObject({
  tenant: z.string().nullable().describe("Whose figures these are. Null for the default tenant."),
  tenants: z.array(z.string()).describe("The named tenants that have builds. Empty for a token that has a tenant."),
  since: z.iso.datetime(),
  partial: z.boolean().describe("Redis is out of reach, so what other replicas have counted may be missing."),
  bill: Bill,
  modes: z.record(ModeField, Figures.extend({ prefixes: Count })),
  runKinds: z.record(z.enum(RUN_KINDS), Figures),
  agents: z.record(z.string(), Figures).describe("Inline agents past the cap are summed under `(other)`."),
  rollouts: z.array(RolloutStats),
  changes: z.record(z.enum(CHANGE_CAUSES), Count).describe("How often each cause was in `cache.changed`."),
  prefixes: z.array(PrefixStats).describe("The 100 that were busiest of late."),
  estimatedDollars: EstimatedDollars.nullable().describe("Of the builds whose price is known."),
});
export type StatsReply = z.infer<typeof StatsReply>;
