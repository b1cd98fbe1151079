/** What `models.yaml` can say of a model's cache. */
import * as z from "zod";

const Amount = z.number().min(0);

export const CacheFacts = z.strictObject({
  vendor: z.enum(["anthropic", "openai", "google", "other"]),
  /** The cache markers and fields that it is known to take. */
  markers: z.array(
    z.enum(["cache-control", "cache-point", "cache-point-ttl", "breakpoint", "breakpoint-ttl", "retention-24h"]),
  ),
  cacheMinimum: Amount.optional(),
  /** Prices are multiples of the price of plain input. Lifetimes are in seconds. */
  cacheRead: Amount.optional(),
  shortLifetime: Amount.optional(),
  shortWrite: Amount.optional(),
  longLifetime: Amount.optional(),
  longWrite: Amount.optional(),
});
export type CacheFacts = z.infer<typeof CacheFacts>;
export type Marker = CacheFacts["markers"][number];

/** A model, as far as its cache goes. */
export interface CachingModel {
  /** As the caller wrote it. */
  raw: string | undefined;
  /** Without gateway, region or date, and with aliases applied. */
  id: string | undefined;
  facts: CacheFacts;
}

/** A marker that a model does not take fails the call, so where support is unknown there is none. */
export function takes(model: CachingModel, marker: Marker): boolean {
  return model.facts.markers.includes(marker);
}
