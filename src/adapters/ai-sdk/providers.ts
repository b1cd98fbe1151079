/** What differs between the AI SDK's providers: the format behind each, and where each looks for cache settings. */
import type { ProviderFormat } from "../../contract/codes.ts";
import type { Marker } from "../../contract/provider-requests.ts";
import type { CacheFields, Route } from "../call.ts";
import { withoutMarkers } from "../entries.ts";
import type { Model, ProviderOptions } from "./types.ts";

/** By a provider's name, such as `googleVertex.anthropic.messages`. The first match counts. */
const FORMATS: [RegExp, ProviderFormat][] = [
  [/(^|\.)anthropic(\.|$)|\.messages$/, "anthropic"],
  [/^amazon-bedrock$/, "bedrock"],
  [/^google\.(generative-ai|vertex|interactions)/, "gemini"],
  [/\.responses$/, "openai-responses"],
];

/** Vercel's gateway hands a call to the maker's own provider, which the start of the model's id names. */
const BEHIND_GATEWAY: Record<string, ProviderFormat> = {
  anthropic: "anthropic",
  openai: "openai-responses",
  google: "gemini",
};

/** The providers whose ids `models.yaml` knows without a host in front. */
const MAKERS = new Set(["anthropic", "openai", "google", "amazon-bedrock"]);

const hostOf = ({ provider }: Model): string => provider.split(".")[0] ?? provider;

export function routeOf(model: Model): Route {
  const { provider, modelId } = model;
  const host = hostOf(model);
  const format =
    host === "gateway"
      ? BEHIND_GATEWAY[modelId.split("/")[0] ?? ""]
      : FORMATS.find(([pattern]) => pattern.test(provider))?.[1];
  return { model: MAKERS.has(host) ? modelId : `${host}/${modelId}`, format: format ?? "openai-chat" };
}

export interface WithOptions {
  providerOptions?: ProviderOptions;
}

export function unmarked<T extends WithOptions>(holder: T): T {
  if (!holder.providerOptions) return holder;
  const entries = Object.entries(holder.providerOptions).map(([name, options]) => [
    name,
    options && withoutMarkers(options),
  ]);
  return { ...holder, providerOptions: Object.fromEntries(entries) };
}

export function marked<T extends WithOptions>(holder: T, marker: Marker | undefined, format: ProviderFormat): T {
  if (!marker) return holder;
  if ("cachePoint" in marker) return withDefaults(holder, { bedrock: marker });
  // OpenRouter's provider reads Anthropic's option. The one for compatible servers copies its own into the request.
  const options: ProviderOptions =
    "cache_control" in marker
      ? { anthropic: { cacheControl: marker.cache_control } }
      : { openai: { promptCacheBreakpoint: marker.prompt_cache_breakpoint } };
  if ("cache_control" in marker && format === "openai-chat") options.openaiCompatible = marker;
  return withDefaults(holder, options);
}

export function withCacheFields<T extends WithOptions>(params: T, fields: CacheFields, model: Model): T {
  const { prompt_cache_key: key, prompt_cache_options: options, prompt_cache_retention: retention } = fields;
  if (!key && !options && !retention) return params;
  const host = hostOf(model);
  const openai = { promptCacheKey: key, promptCacheOptions: options, promptCacheRetention: retention };
  // Azure reads OpenAI's options only where it has none of its own.
  if (host === "azure" && params.providerOptions?.azure) return withDefaults(params, { openai, azure: openai });
  if (["openai", "azure", "gateway"].includes(host)) return withDefaults(params, { openai });
  // xAI's and Mistral's providers have an option for the key. The others copy what they are given into the request.
  const hasOption = model.provider.endsWith(".responses") || model.constructor.name.includes("Mistral");
  return withDefaults(params, { openai, [host]: hasOption ? { promptCacheKey: key } : { prompt_cache_key: key } });
}

/** What the application has set itself stays. */
function withDefaults<T extends WithOptions>(holder: T, defaults: ProviderOptions): T {
  const providerOptions = { ...holder.providerOptions };
  for (const [name, options] of Object.entries(defaults)) {
    const own = Object.entries(providerOptions[name] ?? {}).filter(([, value]) => value !== undefined);
    providerOptions[name] = { ...options, ...Object.fromEntries(own) };
  }
  return { ...holder, providerOptions };
}
