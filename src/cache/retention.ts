/** What a request's `retention` comes to in its format, for its model. Markers, warnings and stats all follow it. */
import type { Format, ProviderFormat, Retention } from "../contract/codes.ts";
import type { Warning } from "../contract/replies.ts";
import { type CachingModel, type Marker, takes } from "./facts.ts";

export interface CacheAsk {
  format: Format;
  retention: Retention;
  model: CachingModel;
}

/** The retentions that a format can ask of a model. The first stands in for the others. */
type Offer = readonly [Retention, ...Retention[]];

function offerOf(format: ProviderFormat, model: CachingModel): Offer {
  const { raw, facts } = model;
  const marked = (marker: Marker, long: boolean): Offer =>
    takes(model, marker) ? (long ? ["short", "long", "off"] : ["short", "off"]) : ["off"];

  if (format === "anthropic") return marked("cache-control", true);
  if (format === "bedrock") return marked("cache-point", takes(model, "cache-point-ttl"));
  // Claude caches nothing unmarked, and of the gateways that serve it in another format only this one takes a marker.
  if (facts.vendor === "anthropic")
    return format === "openai-chat" && /^openrouter[/:]/i.test(raw ?? "") ? marked("cache-control", true) : ["off"];
  // The rest cache by themselves, if at all.
  if (format === "gemini" || facts.vendor !== "openai") return ["short"];
  if (takes(model, "breakpoint"))
    return marked("breakpoint", format === "openai-responses" && takes(model, "breakpoint-ttl"));
  return takes(model, "retention-24h") ? ["short", "long"] : ["short"];
}

/** With `parts` and `text` the caller places the markers, and is taken at its word. */
export function grantedRetention({ format, retention, model }: CacheAsk): Retention {
  if (format === "parts" || format === "text") return retention;
  const offer = offerOf(format, model);
  return offer.includes(retention) ? retention : offer[0];
}

/** The caller would otherwise learn this from the bill. */
export function retentionWarning(ask: CacheAsk): Warning | undefined {
  const granted = grantedRetention(ask);
  if (granted === ask.retention) return undefined;
  const wanted = granted === "off" ? "a cache marker" : `retention "${ask.retention}"`;
  const cause =
    ask.model.id === undefined
      ? "The request names no model"
      : `This model is not known to take ${wanted} in the format ${ask.format}`;
  if (granted !== "off")
    return { code: "retention-unavailable", message: `${cause}, so the provider's default cache lifetime applies.` };
  const hint =
    ask.format === "openai-chat" ? ' For OpenRouter, which takes one, start "model" with "openrouter/".' : "";
  return { code: "no-cache-markers", message: `${cause}, so no cache marker is sent.${hint}` };
}
