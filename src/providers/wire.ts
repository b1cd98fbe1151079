import type { CachingModel } from "../cache/facts.ts";
import type { Lifetimes, Retention } from "../contract/codes.ts";

/** What a provider format is made from. A format must treat the texts as opaque: over HTTP they are stand-ins. */
export interface Wire {
  /** The prefix, then the session text unless it is empty. A continued conversation has neither. */
  texts: readonly string[];
  cacheKey: string;
  /** Each is one that this format can ask of this model. */
  lifetimes: Lifetimes;
  model: CachingModel;
}

/** Of one of `texts`. Session text goes with the history. */
export function lifetimeOf({ lifetimes }: Wire, index: number): Retention {
  return index === 0 ? lifetimes.prefix : lifetimes.history;
}

export function joined({ texts: [prefix = "", session] }: Pick<Wire, "texts">): string {
  return session === undefined ? prefix : `${prefix}\n\n${session}`;
}
