import { type CachingModel, type Marker, takes } from "../cache/facts.ts";
import type { Retention } from "../contract/codes.ts";

/** What a provider format is made from. A format must treat the texts as opaque: over HTTP they are stand-ins. */
export interface Wire {
  /** The prefix, then the session text unless it is empty. Each gets a marker, which leaves the caller two of four. */
  texts: readonly string[];
  cacheKey: string;
  /** One that this format can ask of this model. */
  retention: Retention;
  model: CachingModel;
}

export function sends({ retention, model }: Wire, marker: Marker): boolean {
  return retention !== "off" && takes(model, marker);
}

export function joined({ texts: [prefix = "", session] }: Wire): string {
  return session === undefined ? prefix : `${prefix}\n\n${session}`;
}
