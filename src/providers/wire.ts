import type { Retention } from "../contract/codes.ts";
import type { Marker, Model } from "../engine/models.ts";

/** What a provider format is made from. A format must treat the texts as opaque: over HTTP they are stand-ins. */
export interface Wire {
  /** The prefix, then the session text unless it is empty. Each gets a marker, which leaves the caller two of four. */
  texts: readonly string[];
  cacheKey: string;
  /** One that this format can ask of this model. */
  retention: Retention;
  model: Model;
}

/** A marker that a model does not take fails the call, so where support is unknown there is none. */
export function takes(model: Model, marker: Marker): boolean {
  return model.facts.markers.includes(marker);
}

export function sends({ retention, model }: Wire, marker: Marker): boolean {
  return retention !== "off" && takes(model, marker);
}

export function joined({ texts: [prefix = "", session] }: Wire): string {
  return session === undefined ? prefix : `${prefix}\n\n${session}`;
}
