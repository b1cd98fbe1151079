import * as z from "zod";
import { CHANGE_CAUSES, RETENTIONS, RUN_KINDS, VERDICTS } from "./codes.ts";
import { ModeField } from "./fields.ts";

const Count = z.int().min(0);

export const Figures = z.strictObject({
  builds: Count,
  tokens: z.strictObject({ total: Count, mean: z.number(), max: Count }),
  tokensSaved: Count.describe("Prefix tokens against full mode's, before any cache discount."),
});
export type Figures = z.infer<typeof Figures>;

export const EstimatedDollars = z
  .strictObject({
    withModesAndCache: z.number(),
    withModesOnly: z.number(),
    withCacheOnly: z.number().describe("Full mode on every run, with the same cache hits."),
    withNeither: z.number(),
  })
  .describe("An estimate of what prefix tokens cost at list prices.");
export type EstimatedDollars = z.infer<typeof EstimatedDollars>;

export const PrefixStats = z.strictObject({
  key: z.string(),
  agent: z.string(),
  mode: ModeField,
  model: z.string().nullable(),
  retention: z.enum(RETENTIONS).describe("As the format could ask it of this model."),
  tokens: Count,
  builds: Count,
  warmShare: z.number().describe("The share of builds that came within the cache lifetime of the one before."),
  verdict: z.enum(VERDICTS),
  reason: z.string(),
  estimatedDollars: EstimatedDollars.nullable().describe("Null where the model's price is not known."),
});
export type PrefixStats = z.infer<typeof PrefixStats>;

export const StatsReply = z.strictObject({
  since: z.iso.datetime(),
  modes: z.record(ModeField, Figures.extend({ prefixes: Count })),
  runKinds: z.record(z.enum(RUN_KINDS), Figures),
  agents: z.record(z.string(), Figures).describe("Inline agents past the cap are summed under `(other)`."),
  changes: z.record(z.enum(CHANGE_CAUSES), Count).describe("How often each cause was in `cache.changed`."),
  prefixes: z.array(PrefixStats).describe("The busiest 100."),
  estimatedDollars: EstimatedDollars.nullable().describe("Summed over the prefixes whose price is known."),
});
export type StatsReply = z.infer<typeof StatsReply>;
