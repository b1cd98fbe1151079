/** The ledger that replicas share, as text. */
import * as z from "zod";
import { MODES, RETENTIONS, RUN_KINDS } from "../contract/codes.ts";
import { readableItems, readJson } from "../redis/json.ts";
import type { Entries } from "./merge.ts";

/** Raise it for any change that an older replica would misread. */
export const FORMAT = 1;

export interface Shared extends Entries {
  since: number;
  /** The last batch from each replica, newest last. A batch whose reply was lost is sent again, and must count once. */
  receipts: [replica: string, batch: number][];
}

const Count = z.number().min(0);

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
          }),
        ),
      }),
    ]),
  ),
  prefixes: readableItems(
    z.object({
      key: z.string(),
      agent: z.string(),
      mode: z.enum(MODES),
      model: z.string().nullable(),
      retention: z.enum(RETENTIONS),
      terms: z.object({ minimum: Count, lifetime: Count, write: Count, read: Count }).nullable(),
      tokens: Count,
      fullTokens: Count,
      builds: Count.min(1),
      warm: Count,
      withSession: Count,
      warmWithSession: Count,
      firstAt: Count,
      lastAt: Count,
    }),
  ),
});

export function readShared(text: string | null): Shared | undefined {
  return readJson(Shared, text);
}
