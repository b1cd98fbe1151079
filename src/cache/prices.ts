import type { calcPrice, ModelPrice } from "@pydantic/genai-prices";
import type { CacheFacts, CachingModel } from "./facts.ts";

export interface Price {
  /** Dollars for one token of plain input. The other three are multiples of it. */
  perToken: number;
  read: number;
  shortWrite: number;
  longWrite: number;
}

export type PriceOf = (model: CachingModel, inputTokens: number) => Price | undefined;

/** Some models cost more for each token once a request is above a size. */
interface Tier {
  above: number;
  price: Price | undefined;
}

/** The list's prices change at set dates and, for DeepSeek, at set times of day. All are on a full or half hour. */
const HALF_HOUR = 30 * 60 * 1000;

/** Loads the price list, which is large. The look-up gives undefined for a model whose plain input has no known price. */
export async function loadPrices(): Promise<PriceOf> {
  const list = await import("@pydantic/genai-prices");
  const known = new WeakMap<CachingModel, { period: number; tiers: Tier[] }>();
  return (model, inputTokens) => {
    const period = Math.floor(Date.now() / HALF_HOUR);
    let entry = known.get(model);
    if (entry?.period !== period) {
      entry = { period, tiers: tiersOf(model.facts, model.id ? listedPrices(model.id, list.calcPrice) : {}) };
      known.set(model, entry);
    }
    return entry.tiers.findLast(({ above }) => inputTokens > above)?.price;
  };
}

/** Our ids have hyphens for dots and no vendor. The list has `kimi-k2.6`, `claude-opus-4-8` and `amazon.nova-pro-v1:0`. */
function listedPrices(id: string, calculate: typeof calcPrice): ModelPrice {
  const find = (name: string, providerId?: string): ModelPrice | undefined =>
    calculate({ input_tokens: 1 }, name, { providerId })?.model_price;
  if (id.startsWith("nova-")) return find(`global.amazon.${id}:0`, "aws") ?? {};
  const dotted = id.replace(/(?<=(?:^|\D)\d)-(?=\d{1,2}v?(?:-|$))/, ".");
  // GLM is listed twice: at Z.ai's prices, and at those for China, which a search by name alone would find.
  const international = id.startsWith("glm-") ? find(dotted, "zai") : undefined;
  return international ?? find(id) ?? find(dotted) ?? {};
}

function tiersOf(facts: CacheFacts, listed: ModelPrice): Tier[] {
  const starts = typeof listed.input_mtok === "object" ? listed.input_mtok.tiers.map(({ start }) => start) : [];
  return [-1, ...starts].map((above) => ({ above, price: priceAt(above + 1, facts, listed) }));
}

function priceAt(inputTokens: number, facts: CacheFacts, listed: ModelPrice): Price | undefined {
  const perMillion = (kind: string): number | undefined => {
    const price = listed[kind];
    if (typeof price !== "object") return price;
    return price.tiers.findLast(({ start }) => inputTokens > start)?.price ?? price.base;
  };
  const listedInput = perMillion("input_mtok");
  const multiple = (kind: string): number => (listedInput ? (perMillion(kind) ?? listedInput) / listedInput : 1);
  const input = facts.inputPrice ?? listedInput;
  if (input === undefined) return undefined;
  return {
    perToken: input / 1e6,
    read: facts.cacheRead ?? multiple("cache_read_mtok"),
    shortWrite: facts.shortWrite ?? multiple("cache_write_mtok"),
    longWrite: facts.longWrite ?? multiple("cache_write_1h_mtok"),
  };
}
