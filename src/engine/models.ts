import type { CacheFacts, CachingModel, Gateway } from "../cache/facts.ts";

/** What is known of a model, from `models.yaml`. */
export interface ModelFacts extends CacheFacts {
  /** Its tokens for each token of `o200k_base`. */
  tokenFactor: number;
  exactTokens: boolean;
}

export interface ModelTable {
  aliases: ReadonlyMap<string, string>;
  facts: ReadonlyMap<string, Partial<ModelFacts>>;
  /** By how an id starts, in lower case. */
  gateways: ReadonlyMap<string, Gateway>;
  variants: readonly string[];
}

export interface Model extends CachingModel {
  variant: string;
  /** The variants that match, longest first. */
  lineage: readonly string[];
  facts: ModelFacts;
}

export const FALLBACK = "fallback";
const UNKNOWN: ModelFacts = {
  vendor: "other",
  tokenFactor: 1,
  exactTokens: false,
  markers: [],
  cachesUnmarked: [],
  cacheKey: false,
  systemInHistory: false,
  userAfterTool: true,
};

/**
 * Bedrock's `us.anthropic.`. Only known vendors, since the dot in `gpt-5.4` looks the same. In `deepseek.v3.2` the
 * vendor is also the family, and stays.
 */
const BEDROCK_PREFIX =
  /^(?:[a-z-]+\.)?(?:(?:anthropic|openai|amazon|meta|mistral|cohere|qwen|google|ai21|xai|zai|moonshot(?:ai)?|minimax)\.|(?=deepseek\.))/;
/** The `provider:model` form of several agent frameworks. */
const PROVIDER_PREFIX =
  /^(?:anthropic|openai(?:-chat|-responses)?|azure(?:_openai)?|bedrock(?:_converse)?|openrouter|google(?:[-_]\w+)?):/;
/** Any other provider, told from the `name:tag` form by the family that follows it. */
const OTHER_PROVIDERS =
  /^(?:[a-z_-]+:)+(?=(?:[a-z-]+\.){0,2}(?:(?:claude|gpt|gemini|grok|deepseek|kimi|glm|minimax)-|qwen\d|[a-z-]{1,12}[sx]tral))/;
/** What parts the numbers of a version. Fireworks writes `glm-5.3` as `glm-5p3`. */
const SEPARATOR = /[._]|(?<=\d)p(?=\d)/g;
/** A date or Bedrock's revision at the end of an id: `-20260801`, `-2026-08-01`, `-0813`, `-v1`. */
const SNAPSHOT = /(?:-\d{4}(?:-?\d\d-?\d\d)?)?(?:-v1)?$/;
/** Azure's `gpt-35-turbo`, and the deployments that people name after it, such as `gpt-41`. */
const DOTLESS_GPT = /^gpt-([3-9])(\d)(?=-|$)/;

export function normalizeModelId(raw: string): string {
  const lower = raw.trim().toLowerCase();
  return lower
    .slice(lower.lastIndexOf("/") + 1)
    .replace(OTHER_PROVIDERS, "")
    .replace(PROVIDER_PREFIX, "")
    .replace(/^ft:/, "")
    .replace(/[:@[].*/s, "")
    .replace(BEDROCK_PREFIX, "")
    .replace(SEPARATOR, "-")
    .replace(DOTLESS_GPT, "gpt-$1-$2");
}

/** Merges the entries that an id starts with, the longest last. A host that has no entry gets an empty one. */
function gatewayOf(raw: string, gateways: ModelTable["gateways"]): Gateway | undefined {
  // A fine-tuned model's `ft:` looks like a provider, and is none.
  const id = raw.trim().toLowerCase().replace(/^ft:/, "");
  // Frameworks write `openrouter/` or `openrouter:` for the same gateway.
  const withSlashes = id.replaceAll(":", "/");
  const entries = [...gateways]
    .filter(([start]) => id.startsWith(start) || withSlashes.startsWith(start))
    .sort(([a], [b]) => a.length - b.length);
  const namesHost = entries.length > 0 || id.includes("/") || PROVIDER_PREFIX.test(id) || OTHER_PROVIDERS.test(id);
  return namesHost ? Object.assign({}, ...entries.map(([, gateway]) => gateway)) : undefined;
}

/** `gpt-5-1` covers `gpt-5-1-codex`, but not `gpt-5-10`. */
function covers(name: string, id: string): boolean {
  return id === name || id.startsWith(`${name}-`);
}

export function lineageOf(id: string | undefined, variants: readonly string[]): string[] {
  const matches = variants.filter((name) => id !== undefined && covers(name, id));
  return matches.length > 0 ? matches.sort((a, b) => b.length - a.length) : [FALLBACK];
}

export function routeModel(raw: string | undefined, table: ModelTable): Model {
  const spelled = raw === undefined ? undefined : normalizeModelId(raw);
  const id = spelled === undefined ? undefined : (table.aliases.get(spelled) ?? spelled);
  const lineage = lineageOf(id, table.variants);
  const facts = id ? factsOf(id, table.facts) : UNKNOWN;
  const gateway = raw === undefined ? undefined : gatewayOf(raw, table.gateways);
  return { raw, id, variant: lineage[0] ?? FALLBACK, lineage, facts, gateway };
}

interface Release {
  family: string;
  /** Major and minor in one number. A date or a build number is no part of it. */
  version: number;
  suffix: string;
}

function releaseOf(id: string): Release {
  const [, family = id, major, minor, suffix = ""] = /^(.*?)-(\d)(?:-(0|[1-9]\d?))?(-.*|$)/s.exec(id) ?? [];
  return { family, version: major ? Number(major) * 100 + Number(minor ?? 0) : -1, suffix };
}

/** An entry holds from its version on, so a model newer than the table takes its family's newest facts. */
function factsOf(id: string, table: ModelTable["facts"]): ModelFacts {
  const model = releaseOf(id);
  const entries = [...table]
    .map(([name, facts]) => ({ name, facts, ...releaseOf(name) }))
    .filter((it) => covers(it.name, id) || (it.family === model.family && !it.suffix && it.version <= model.version))
    .sort((a, b) => a.version - b.version || a.name.length - b.name.length);
  // A price is for one model alone: the next version, or its `-mini`, may cost anything.
  const inputPrice = table.get(id)?.inputPrice ?? table.get(id.replace(SNAPSHOT, ""))?.inputPrice;
  return Object.assign({}, UNKNOWN, ...entries.map((entry) => entry.facts), { inputPrice });
}

export function scaleTokens(tokens: number, facts: ModelFacts): number {
  return Math.round(tokens * facts.tokenFactor);
}
