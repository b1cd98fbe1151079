import type { calcPrice } from "@pydantic/genai-prices";
import { LRUCache } from "lru-cache";
import type { EstimatedDollars } from "../contract/stats.ts";
import { costRatio, type Usage } from "./terms.ts";

export type Estimate = (prefix: Usage & { model: string | null }) => EstimatedDollars | null;

const SAMPLE_TOKENS = 1000;
const knownPrices = new LRUCache<string, number | false>({ max: 2000 });

/** The price list is large, and only a dashboard needs it, so it loads on first use. */
export async function loadEstimator(): Promise<Estimate> {
  const prices = await import("@pydantic/genai-prices");
  return (prefix) => {
    // Without the cache's terms, two of the four figures would be a guess.
    const price =
      prefix.model && (prefix.terms || prefix.retention === "off") && pricePerToken(prefix.model, prices.calcPrice);
    if (!price) return null;
    const plain = (tokens: number): number => prefix.builds * tokens * price;
    const cached = (tokens: number): number => plain(tokens) * costRatio(prefix, tokens);
    return {
      withModesAndCache: cached(prefix.tokens),
      withModesOnly: plain(prefix.tokens),
      withCacheOnly: cached(prefix.fullTokens),
      withNeither: plain(prefix.fullTokens),
    };
  };
}

/** Our ids have hyphens for dots and no vendor. The list knows `gemini-2.5-pro` and `amazon.nova-pro-v1:0`. */
function pricePerToken(model: string, calculate: typeof calcPrice): number | false {
  let price = knownPrices.get(model);
  if (price === undefined) {
    const usage = { input_tokens: SAMPLE_TOKENS, output_tokens: 0 };
    const found = model.startsWith("nova-")
      ? calculate(usage, `global.amazon.${model}:0`, { providerId: "aws" })
      : (calculate(usage, model) ?? calculate(usage, model.replace(/(?<=-\d{1,2})-(?=\d{1,2}(?:-|$))/, ".")));
    price = found ? found.input_price / SAMPLE_TOKENS : false;
    knownPrices.set(model, price);
  }
  return price;
}

export function sumEstimates(estimates: readonly (EstimatedDollars | null)[]): EstimatedDollars | null {
  const known = estimates.filter((estimate) => estimate !== null);
  const sum = (field: keyof EstimatedDollars): number => known.reduce((total, estimate) => total + estimate[field], 0);
  if (known.length === 0) return null;
  return {
    withModesAndCache: sum("withModesAndCache"),
    withModesOnly: sum("withModesOnly"),
    withCacheOnly: sum("withCacheOnly"),
    withNeither: sum("withNeither"),
  };
}
