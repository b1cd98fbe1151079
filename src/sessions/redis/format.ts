/**
 * A record as text. A new field, cause or code needs no new format: an older replica passes over what it does not know.
 * For a change that an older replica would misread, a new mode or run kind among them, add a step to `upgrades.ts`.
 */
import * as z from "zod";
import {
  CHANGE_CAUSES,
  type ChangeCause,
  MODES,
  PIN_SOURCES,
  RUN_KINDS,
  SECTION_REASONS,
  SOURCES,
} from "../../contract/codes.ts";
import { Warning } from "../../contract/replies.ts";
import { readableItems, readJson } from "../../redis/json.ts";
import type { SessionRecord } from "../store.ts";
import { UPGRADES } from "./upgrades.ts";

/** The format that is written. Every one up to it is read. */
export const FORMAT = UPGRADES.length + 1;

/** Up to the year 9999, so that each can be shown as a date. */
const Time = z.number().min(0).max(253_402_300_799_999);
const Count = z.int().min(0);

/** A record from before a cause was known has no id for it. */
const Id = z.string().default("");

const Core = z
  .object({
    pin: z
      .object({
        mode: z.enum(MODES),
        source: z.enum(PIN_SOURCES).catch("default"),
        agent: z.string().nullable(),
        runKind: z.enum(RUN_KINDS).nullable(),
        pinnedAt: Time,
      })
      .optional(),
    shared: z.boolean().default(false),
    last: z
      .object({
        ...(Object.fromEntries(CHANGE_CAUSES.map((cause) => [cause, Id])) as Record<ChangeCause, typeof Id>),
        prefixHash: z.string(),
        sessionHash: z.string(),
        toolsHash: Id,
      })
      .optional(),
    limits: z.object({ plan: z.boolean(), unattended: z.boolean(), toolsId: z.string() }).optional(),
    changes: readableItems(
      z.object({
        at: Time,
        mode: z.enum(MODES),
        source: z.enum(SOURCES),
        model: z.string().nullable(),
        cacheKey: z.string(),
        tokens: Count,
        changed: readableItems(z.enum(CHANGE_CAUSES)),
      }),
    ),
  })
  .refine(({ pin, shared }) => pin || shared);

const Layer = z
  .object({
    text: z.string(),
    hash: z.string(),
    parts: readableItems(z.object({ id: z.string(), reason: z.enum(SECTION_REASONS), start: Count, end: Count })),
    warnings: readableItems(z.object(Warning.shape)),
    count: z.object({ tokens: Count, exact: z.boolean() }).optional(),
  })
  .transform((layer) => ({ ...layer, count: layer.count }));

const Bulk = z.object({
  tools: z.array(z.string()).optional(),
  saved: z
    .object({
      signature: z.string(),
      parent: z.string().optional(),
      builtFrom: z.string().optional(),
      prefix: Layer,
      session: Layer,
    })
    .optional(),
});

/** `bulk` holds the parts that a store may forget. */
export function encodeRecord({ tools, saved, ...core }: SessionRecord): { core: string; bulk: string } {
  return { core: JSON.stringify(core), bulk: JSON.stringify({ tools, saved }) };
}

/** Undefined if the core is corrupt. Corrupt bulk is as good as forgotten. */
export function decodeRecord(
  format: number,
  coreText: string | null,
  bulkText: string | null,
): SessionRecord | undefined {
  const upgrades = UPGRADES.slice(format - 1);
  const core = readJson(
    Core,
    coreText,
    upgrades.map((step) => step.core),
  );
  if (!core) return undefined;
  const bulk = readJson(
    Bulk,
    bulkText,
    upgrades.map((step) => step.bulk),
  );
  const { pin, shared, last, limits, changes } = core;
  return { pin, shared, last, limits, changes, tools: bulk?.tools, saved: bulk?.saved };
}

export function decodeTime(text: string | null): number {
  return Time.safeParse(Number(text)).data ?? 0;
}
