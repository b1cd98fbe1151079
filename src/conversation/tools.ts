/** The caller's tool definitions as a request should have them: filtered, ordered and marked. */
import type { Placement } from "../contract/provider-requests.ts";
import { bareDefinition, type Definition, toolName, toolsIn } from "../contract/tool-shapes.ts";
import { type Block, markLastBlock, withoutMarkers } from "./formats/blocks.ts";
import type { Format } from "./formats/format.ts";

type Tools = readonly (string | object)[];

/** `prepare` owns all markers, so the service is told of none. */
export function unmarkedTools(tools: Tools): (string | object)[] {
  return tools.filter((tool) => !(tool as Block)?.cachePoint).map((tool) => withoutMarkers(tool as Block));
}

/** `names` are the reply's. Undefined if no definition has this format's shape. */
export function toolsToSend(
  format: Format,
  offered: Tools,
  names: readonly string[],
  { markers, commonTools }: Placement,
): Block[] | undefined {
  const definitions = offered
    .flatMap((tool) => (typeof tool === "string" ? [] : toolsIn(tool as Definition)))
    .map(bareDefinition)
    .filter(format.isTool);
  if (definitions.length === 0) return undefined;
  const byName = new Map(definitions.map((tool) => [toolName(tool), tool]));
  const defined = (some: readonly string[]): Block[] =>
    some.map((name) => byName.get(name)).filter((tool) => tool !== undefined);
  const common = defined(names.slice(0, commonTools));
  const markedCommon = markers.tools && markLastBlock(common, markers.tools, canTakeMarker);
  return [...(markedCommon ?? common), ...defined(names.slice(commonTools))];
}

/** A tool that is loaded only by a search is not among the bytes that are cached. */
export function canTakeMarker(tool: Block): boolean {
  return ((tool.default_config ?? tool) as Block).defer_loading !== true;
}
