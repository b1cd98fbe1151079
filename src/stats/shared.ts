/** The ledger that replicas share, as text. */
import * as z from "zod";
import { MODES, RETENTIONS, RUN_KINDS } from "../contract/codes.ts";
import { EstimatedDollars } from "../contract/stats.ts";
import { readableItems, readJson } from "../redis/json.ts";
import { SUMS, type Sums } from "./accounts.ts";
import type { Entries } from "./merge.ts";

/**
 * Raise it for any change that an older replica would misread, and for new figures, which it would drop when it writes.
 * Give those a default, since the ledgers of older formats are still read.
 */
export const FORMAT = 2;

export interface Shared extends Entries {
  since: number;
  /** The last batch from each replica, newest last. A batch whose reply was lost is sent again, and must count once. */
  receipts: [replica: string, batch: number][];
}

const Count = z.number().min(0);
const Sum = z.number().default(0);
const Dollars = z.object(EstimatedDollars.shape).nullable().default(null);

const Shared: z.ZodType<Shared> = z.object({
  since: Count.max(253_402_300_799_999),
  receipts: z.array(z.tuple([z.string(), Count])),
  agents: z.array(
    z.tuple([
      z.string(),
      z.object({
        changes: z.record(z.string(), Count),
        tallies: readableItems(
          z.object({
            inline: z.boolean(),
            mode: z.enum(MODES),
            runKind: z.enum(RUN_KINDS),
            builds: Count,
            memoHits: Count,
            tokens: Count,
            maxTokens: Count,
            tokensSaved: Count,
            sessionTokensSaved: Count.default(0),
          }),
        ),
      }),
    ]),
  ),
  prefixes: readableItems(
    z.object({
      key: z.string(),
      toolsHash: z.string().default(""),
      agent: z.string(),
      mode: z.enum(MODES),
      model: z.string().nullable(),
      retention: z.enum(RETENTIONS),
      terms: z.object({ minimum: Count, lifetime: Count, write: Count, read: Count }).nullable(),
      tokens: Count,
      toolTokens: Count.nullable().default(null),
      fullTokens: Count,
      builds: Count.min(1),
      warm: Count,
      withSession: Count,
      warmWithSession: Count,
      dollars: Dollars,
      firstAt: Count,
      lastAt: Count,
    }),
  ),
  accounts: readableItems(
    z.object({
      agent: z.string(),
      inline: z.boolean(),
      rollout: z.object({ to: z.string(), moved: z.boolean() }).optional(),
      mode: z.enum(MODES),
      runKind: z.enum(RUN_KINDS),
      model: z.string().nullable(),
      sums: z.object(Object.fromEntries(SUMS.map((sum) => [sum, Sum])) as Record<keyof Sums, typeof Sum>),
      estimated: Dollars,
      misses: z.record(z.string(), z.object({ calls: Count, tokens: Count, dollars: z.number() })),
    }),
  ).default([]),
});

export function readShared(text: string | null): Shared | undefined {
  return readJson(Shared, text);
}
