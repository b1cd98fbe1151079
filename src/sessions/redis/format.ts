/** A record as text. Raise `FORMAT` for any change that an older replica would misread. */
import * as z from "zod";
import {
  CHANGE_CAUSES,
  MODES,
  PIN_SOURCES,
  RUN_KINDS,
  SECTION_REASONS,
  SOURCES,
  WARNING_CODES,
} from "../../contract/codes.ts";
import { readJson } from "../../redis/json.ts";
import type { SessionRecord } from "../store.ts";

export const FORMAT = 1;

/** Up to the year 9999, so that each can be shown as a date. */
const Time = z.number().min(0).max(253_402_300_799_999);
const Count = z.int().min(0);

const Core = z.object({
  pin: z.object({
    mode: z.enum(MODES),
    source: z.enum(PIN_SOURCES),
    agent: z.string().nullable(),
    runKind: z.enum(RUN_KINDS).nullable(),
    pinnedAt: Time,
  }),
  last: z
    .object({
      templates: z.string(),
      agent: z.string(),
      mode: z.string(),
      variant: z.string(),
      tools: z.string(),
      restrictions: z.string(),
      budget: z.string(),
      context: z.string(),
      prefixHash: z.string(),
      sessionHash: z.string(),
      plan: z.boolean(),
      unattended: z.boolean(),
    })
    .optional(),
  changes: z.array(
    z.object({
      at: Time,
      mode: z.enum(MODES),
      source: z.enum(SOURCES),
      model: z.string().nullable(),
      cacheKey: z.string(),
      tokens: Count,
      changed: z.array(z.enum(CHANGE_CAUSES)),
    }),
  ),
});

const Layer = z
  .object({
    text: z.string(),
    hash: z.string(),
    parts: z.array(z.object({ id: z.string(), reason: z.enum(SECTION_REASONS), start: Count, end: Count })),
    warnings: z.array(z.object({ code: z.enum(WARNING_CODES), message: z.string() })),
    count: z.object({ tokens: Count, exact: z.boolean() }).optional(),
  })
  .transform((layer) => ({ ...layer, count: layer.count }));

const Bulk = z.object({
  tools: z.array(z.string()).optional(),
  saved: z.object({ signature: z.string(), prefix: Layer, session: Layer }).optional(),
});

/** `bulk` holds the parts that a store may forget. */
export function encodeRecord({ pin, last, changes, tools, saved }: SessionRecord): { core: string; bulk: string } {
  return { core: JSON.stringify({ pin, last, changes }), bulk: JSON.stringify({ tools, saved }) };
}

/** Undefined if the core is corrupt. Corrupt bulk is as good as forgotten. */
export function decodeRecord(coreText: string | null, bulkText: string | null): SessionRecord | undefined {
  const core = readJson(Core, coreText);
  if (!core) return undefined;
  const bulk = readJson(Bulk, bulkText);
  return { pin: core.pin, last: core.last, changes: core.changes, tools: bulk?.tools, saved: bulk?.saved };
}

export function decodeTime(text: string | null): number {
  return Time.safeParse(Number(text)).data ?? 0;
}
