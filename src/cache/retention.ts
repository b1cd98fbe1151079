/** What a request's `retention` comes to in its format, for its model. Markers, warnings and stats all follow it. */
import type { Format, ProviderFormat, Retention } from "../contract/codes.ts";
import type { Warning } from "../contract/replies.ts";
import { type CachingModel, takes, takesCacheControlInChat } from "./facts.ts";

export interface CacheAsk {
  format: Format;
  retention: Retention | "auto";
  model: CachingModel;
}

/** The retentions that a format can ask of a model. The first stands in for the others. */
export type Offer = readonly [Retention, ...Retention[]];

function offerOf(format: ProviderFormat, model: CachingModel): Offer {
  const { facts } = model;
  const marked = (long: boolean): Offer => (long ? ["short", "long", "off"] : ["short", "off"]);

  if (format === "anthropic" && takes(model, "cache-control")) return marked(true);
  if (format === "bedrock" && takes(model, "cache-point")) return marked(takes(model, "cache-point-ttl"));
  if (format === "anthropic" || format === "bedrock")
    return facts.cachesUnmarked.includes(format) ? ["short"] : ["off"];
  // Claude caches nothing unmarked, and in another format a marker reaches it only through some gateways.
  if (facts.vendor === "anthropic")
    return format === "openai-chat" && takesCacheControlInChat(model) ? marked(true) : ["off"];
  // The rest cache by themselves, if at all.
  if (format === "gemini" || facts.vendor !== "openai") return ["short"];
  if (takes(model, "breakpoint")) return marked(format === "openai-responses" && takes(model, "breakpoint-ttl"));
  return takes(model, "retention-24h") ? ["short", "long"] : ["short"];
}

/** What `auto` chooses from. It never asks a vendor to keep a customer's data for a day: that takes `long`. */
export function offerForAuto({ format, model }: CacheAsk): Offer {
  const ofCaller: Offer = model.facts.longLifetime === undefined ? ["short"] : ["short", "long", "off"];
  const offer = format === "parts" || format === "text" ? ofCaller : offerOf(format, model);
  return model.facts.vendor === "openai" && !takes(model, "breakpoint") ? [offer[0]] : offer;
}

/** With `parts` and `text` the caller places the markers, and is taken at its word. `auto` starts from `short`. */
export function grantedRetention({ format, retention, model }: CacheAsk): Retention {
  const asked = retention === "auto" ? "short" : retention;
  if (format === "parts" || format === "text") return asked;
  const offer = offerOf(format, model);
  return offer.includes(asked) ? asked : offer[0];
}

/** The caller would otherwise learn this from the bill. */
export function retentionWarning(ask: CacheAsk): Warning | undefined {
  const granted = grantedRetention(ask);
  if (granted === ask.retention || (granted === "short" && ask.retention === "auto")) return undefined;
  const wanted = granted === "off" ? "a cache marker" : `retention "${ask.retention}"`;
  const cause =
    ask.model.id === undefined
      ? "The request names no model"
      : `This model is not known to take ${wanted} in the format ${ask.format}`;
  if (granted !== "off")
    return { code: "retention-unavailable", message: `${cause}, so the provider's default cache lifetime applies.` };
  const hint =
    ask.format === "openai-chat"
      ? ' If a gateway passes one on, start "model" with its name, such as "openrouter/" or "litellm_proxy/". "gateways" in models.yaml lists them.'
      : "";
  return { code: "no-cache-markers", message: `${cause}, so no cache marker is sent.${hint}` };
}
