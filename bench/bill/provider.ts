/** A provider's prompt cache, simulated from the vendors' published rules. Its terms are written apart from `models.yaml`. */

type Lifetime = "short" | "long";

export interface Model {
  id: string;
  format: "anthropic" | "openai-responses";
  minimum: number;
  /** As a multiple of the price of plain input. */
  read: number;
  charactersPerToken: number;
}

export const MODELS = {
  "Sonnet 5.5": { id: "claude-sonnet-5-5", format: "anthropic", minimum: 512, read: 0.05, charactersPerToken: 3.2 },
  "Opus 4.8": { id: "claude-opus-4-8", format: "anthropic", minimum: 1024, read: 0.1, charactersPerToken: 3.2 },
  "Haiku 4.5": { id: "claude-haiku-4-5", format: "anthropic", minimum: 4096, read: 0.1, charactersPerToken: 4.2 },
  "GPT-5.6": { id: "gpt-5.6-sol", format: "openai-responses", minimum: 1024, read: 0.1, charactersPerToken: 4.5 },
} satisfies Record<string, Model>;

/** Lifetimes are in seconds. `lookback` is how many blocks before a marker an earlier entry is found. */
const RULES = {
  anthropic: { lifetime: { short: 300, long: 3600 }, write: { short: 1.25, long: 2 }, lookback: 20 },
  "openai-responses": {
    lifetime: { short: 1800, long: 43_200 },
    write: { short: 1.25, long: 2.5 },
    lookback: Infinity,
  },
};

export interface Block {
  text: string;
  marker?: Lifetime;
}

/** Stands for a message of this many tokens, which the simulation need not hold. */
export const standIn = (id: string, tokens: number): string => `${tokens} tokens of ${id}`;

/** Requests that start with the same blocks share these. */
interface Place {
  tokens: number;
  next: Map<string, Place>;
  entry?: { lifetime: Lifetime; expires: number };
}

export interface Billed {
  /** In tokens of plain input. */
  cost: number;
  usage: object;
}

/** `key` is OpenAI's `prompt_cache_key`. Different keys share nothing. */
export type Provider = (at: number, blocks: readonly Block[], key?: string) => Billed;

export function createProvider(model: Model): Provider {
  const rules = RULES[model.format];
  const roots = new Map<string, Place>();
  const tokensOf = (text: string): number =>
    Number(/^(\d+) tokens of /.exec(text)?.[1] ?? Math.ceil(text.length / model.charactersPerToken));

  return (at, blocks, key = "") => {
    let end = roots.getOrInsertComputed(key, () => ({ tokens: 0, next: new Map() }));
    const places = blocks.map(({ text, marker }, index) => {
      const before = end.tokens;
      end = end.next.getOrInsertComputed(text, () => ({ tokens: before + tokensOf(text), next: new Map() }));
      return { place: end, marker, index };
    });
    const all = places.flatMap(({ marker }) => marker ?? []);
    if (all.length > 4 || all.join().includes("short,long")) throw new Error(`These markers are refused: ${all}`);

    const markers = places.filter(({ place, marker }) => marker && place.tokens >= model.minimum);
    const isReached = (index: number): boolean =>
      markers.some((it) => it.index >= index && it.index - index < rules.lookback);
    const hit = places.findLast(({ place, index }) => place.entry && place.entry.expires >= at && isReached(index));
    const read = hit?.place.tokens ?? 0;
    const keep = (place: Place, lifetime: Lifetime): void => {
      const expires = at + rules.lifetime[lifetime];
      if (expires > (place.entry?.expires ?? 0)) place.entry = { lifetime, expires };
    };
    // A read renews an entry. At OpenAI, only a request that asks for the long lifetime renews that.
    const found = hit?.place.entry?.lifetime ?? "short";
    const isAskedLong = markers.some(({ marker, index }) => marker === "long" && index >= (hit?.index ?? 0));
    if (hit) keep(hit.place, model.format === "anthropic" || isAskedLong ? found : "short");

    const written = { short: 0, long: 0 };
    let cached = read;
    for (const { place, marker = "short" } of markers) {
      const isNew = place.tokens > cached;
      if (isNew) written[marker] += place.tokens - cached;
      cached = Math.max(cached, place.tokens);
      // What was only read gains no longer life than was paid for.
      const isWarmLong = place.entry?.lifetime === "long" && place.entry.expires >= at;
      keep(place, isNew || isWarmLong || found === "long" ? marker : "short");
    }

    const plain = end.tokens - cached;
    const cost = plain + read * model.read + written.short * rules.write.short + written.long * rules.write.long;
    return { cost, usage: usageOf(model, plain, read, written) };
  };
}

function usageOf({ format }: Model, plain: number, read: number, { short, long }: Record<Lifetime, number>): object {
  if (format === "anthropic")
    return {
      input_tokens: plain,
      cache_read_input_tokens: read,
      cache_creation_input_tokens: short + long,
      cache_creation: { ephemeral_5m_input_tokens: short, ephemeral_1h_input_tokens: long },
    };
  const cache_write_tokens_details = { ttl_30m_tokens: short, ttl_12h_tokens: long };
  return {
    input_tokens: plain + read + short + long,
    input_tokens_details: { cached_tokens: read, cache_write_tokens: short + long, cache_write_tokens_details },
  };
}
