/** The steps of one model call that are the same in every framework. */
import type { ProviderFormat } from "../contract/codes.ts";
import type { Marker, ProviderRequests } from "../contract/provider-requests.ts";
import type { HistoryItems } from "../contract/steps.ts";
import { type Definition, hostedType, toolName, toolsIn } from "../contract/tool-shapes.ts";
import type { BuildReply } from "../contract/types.ts";
import { canTakeMarker } from "../conversation/tools.ts";
import type { Entry, Part } from "./entries.ts";
import { type AdapterOptions, type Fields, printOnce } from "./options.ts";
import { entriesOf, type Outlined, outlineOf } from "./outline.ts";
import { memoryOf, parseState, stateKey } from "./states.ts";

/** A model's id as `models.yaml` spells it, with its host in front, and the format that the provider is sent. */
export interface Route {
  model: string;
  format: ProviderFormat;
}

export interface OfferedTool<T> {
  source: T;
  definition: Definition;
  /** Whether the framework can put a cache marker on it. */
  markable?: boolean;
}

export type CacheFields = Omit<ProviderRequests["openai-responses"], "input">;

export interface PreparedCall<M, P, T> {
  format: ProviderFormat;
  /** promptgate's system text, then the framework's. */
  system: Part<P>[];
  history: Entry<M, P>[];
  tools: { source: T; marker?: Marker }[];
  cacheFields: CacheFields;
  reportUsage(usage: unknown): void;
  /** Throws the provider's error again. A fresh start that came to nothing is undone, so that a fallback model can go on. */
  failed(error: unknown): Promise<never>;
  /** An error if the model has called a tool that it was not offered, which the framework would go on to run. */
  refusalOf(name: string): Error | undefined;
}

export async function prepareCall<M, P, T>(
  {
    gate,
    store = memoryOf(gate),
    onWarning = printOnce(gate),
  }: Pick<AdapterOptions<never>, "gate" | "store" | "onWarning">,
  fields: Fields,
  call: { route: Route; entries: Entry<M, P>[]; tools: OfferedTool<T>[] },
): Promise<PreparedCall<M, P, T>> {
  const [model, format] = [fields.model ?? call.route.model, fields.format ?? call.route.format];
  const tools = call.tools.map(({ definition }) => withoutSecrets(definition, format));
  const { opening, rest } = splitOpening(call.entries);
  // A system message may also set something, such as the effort. That is no system text, and keeps its own message.
  const settings = keepParts(opening, (part) => part.kind !== "text");
  const texts = keepParts(opening, (part) => part.kind === "text" && part.text.trim() !== "");
  const outline = outlineOf(format, [...texts, ...rest]);

  const key = stateKey(fields, outline[texts.length]);
  const saved = await store.get(key);
  const { request, reply, state } = await gate.prepare(
    { ...fields, model, format, tools },
    outline as HistoryItems[ProviderFormat][],
    parseState(saved),
  );
  await store.set(key, JSON.stringify(state));
  for (const warning of reply.warnings) onWarning(warning);

  const sent = splitOpening(entriesOf<M, P>(request as Outlined));
  const { prompt_cache_key, prompt_cache_options, prompt_cache_retention } = request as CacheFields;
  return {
    format,
    system: sent.opening.flatMap(({ parts }) => parts),
    history: [...settings, ...sent.rest],
    tools: toolsToSend(call.tools, reply),
    cacheFields: { prompt_cache_key, prompt_cache_options, prompt_cache_retention },
    reportUsage: (usage) => gate.reportUsage(reply, usage),
    async failed(error) {
      // The store's own fault would hide the provider's, and it shows in the next call.
      if (saved && !reply.continued) await Promise.try(() => store.set(key, saved)).catch(() => {});
      throw error;
    },
    refusalOf(name) {
      const reason = reply.removedTools.find((tool) => tool.name === name)?.reason;
      return reason && new Error(`The model called ${name}, which promptgate took out of this run (${reason}).`);
    },
  };
}

/** For a framework's option that leaves the history with the provider. */
export function needsWholeHistory(option: string): Error {
  return new Error(`promptgate needs the whole history in each call, so it cannot be used with ${option}.`);
}

function splitOpening<E extends Entry<unknown, unknown>>(entries: E[]): { opening: E[]; rest: E[] } {
  const end = entries.findIndex(({ role }) => role !== "system");
  return end === -1 ? { opening: entries, rest: [] } : { opening: entries.slice(0, end), rest: entries.slice(end) };
}

function keepParts<M, P>(entries: Entry<M, P>[], keeps: (part: Part<P>) => boolean): Entry<M, P>[] {
  return entries.map((entry) => ({ ...entry, parts: entry.parts.filter(keeps) })).filter(({ parts }) => parts.length);
}

/** The settings of OpenAI's hosted tools can hold tokens and passwords, which the service has no need to see. */
function withoutSecrets(definition: Definition, format: ProviderFormat): Definition {
  if (!format.startsWith("openai") || !hostedType(definition) || definition.type === "namespace") return definition;
  const { name, type, server_label, allowed_tools, defer_loading } = definition;
  return { name, type, server_label, allowed_tools, defer_loading };
}

/** In the reply's order, with the marker on the last of the common tools that can take one. */
function toolsToSend<T>(
  offered: OfferedTool<T>[],
  reply: BuildReply<ProviderFormat>,
): { source: T; marker?: Marker }[] {
  const { markers, commonTools } = reply.placement;
  const places = new Map(reply.tools.map((name, place) => [name, place]));
  const kept = offered
    .map((tool) => {
      // One of Gemini's entries can hold several tools. It stays only if they all do.
      const found = toolsIn(tool.definition).map((each) => places.get(toolName(each) ?? "") ?? -1);
      return { ...tool, place: Math.min(...found) };
    })
    .filter(({ place }) => place >= 0)
    .sort((a, b) => a.place - b.place);
  const marked = kept.findLast(
    ({ place, markable, definition }) => place < commonTools && markable && canTakeMarker(definition),
  );
  return kept.map((tool) => ({ source: tool.source, marker: (tool === marked && markers.tools) || undefined }));
}
