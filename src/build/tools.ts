/** A run's tools, from their memo or filtered afresh. */
import type { Mode } from "../contract/codes.ts";
import { fieldError } from "../contract/error.ts";
import type { Warning } from "../contract/replies.ts";
import type { Tool } from "../contract/tools.ts";
import type { Call } from "../engine/call.ts";
import { digest, fingerprint } from "../engine/digest.ts";
import { filterTools, type ToolFilters, type ToolSet } from "../engine/tools/filter.ts";
import { mistakenNames } from "../engine/tools/names.ts";
import { hasShortMarker, offeredTools } from "../engine/tools/offered.ts";
import type { Work } from "../engine/work.ts";
import type { Assembler } from "./builder.ts";
import { keep } from "./memos.ts";

/** Of the tools that every kind of run shares, of the rest that this run gets, and of those that it does not get. */
interface ByGroup<T> {
  common: T;
  rest: T;
  removed: T;
}

export interface RunTools extends ToolSet {
  /** Of the names and definitions that the provider is sent; of the common ones among them; and of all that were offered. */
  hash: string;
  commonHash: string;
  offeredHash: string;
  /** As JSON. Undefined where only names were offered. */
  definitions: ByGroup<string> | undefined;
  /** In `o200k_base`, once a reply has needed them. */
  tokens: ByGroup<number> | undefined;
  hasShortMarker: boolean;
  warnings: Warning[];
}

type Flags = Pick<ToolFilters, "plan" | "unattended" | "mayDelegate">;

export function toolsFor(call: Call, mode: Mode, flags: Flags, { memos, disabledTools }: Assembler): RunTools {
  const { request, templates, agent, role, parent } = call;
  const filters = `${+flags.plan}${+flags.unattended}${+flags.mayDelegate}${role?.access}${parent?.toolsId ?? ""}`;
  const key = `${templates.hash}${agent.toolsHash}${agent.modeTools[mode] ? mode : ""}${filters} ${keyOf(request.tools)}`;
  return memos.toolSets.get(key) ?? keep(memos.toolSets, key, makeTools(call, mode, flags, disabledTools));
}

const SHORT_KEY = 300;

function keyOf(tools: readonly Tool[] | null | undefined): string {
  try {
    const json = tools ? JSON.stringify(tools) : "";
    return json.length < SHORT_KEY ? json : digest(json);
  } catch {
    // Only the library can be given such a thing.
    throw fieldError("tools", "must be plain data that can be written as JSON");
  }
}

function makeTools(call: Call, mode: Mode, flags: Flags, disabledForAll: readonly string[]): RunTools {
  const { request, templates, agent, role, parent } = call;
  const offered = request.tools ? offeredTools(request.tools) : agent.tools;
  const lowerCased = (names: readonly string[]): Set<string> => new Set(names.map((name) => name.toLowerCase()));
  const [disabled, allowed] = [[...disabledForAll, ...agent.disabledTools], agent.modeTools[mode]];
  const set = filterTools(offered, templates, {
    ...flags,
    access: role?.access ?? "all",
    disabled: lowerCased(disabled),
    allowed: allowed ? lowerCased(allowed) : undefined,
    parentTools: parent && new Set(parent.tools),
  });

  const jsonByName = new Map(offered?.map(({ name, json }) => [name, json]));
  const jsonOf = (names: string[]): string => names.flatMap((name) => jsonByName.get(name) ?? []).join("\n\n");
  const common = set.names.slice(0, set.common);
  const definitions = {
    common: jsonOf(common),
    rest: jsonOf(set.names.slice(set.common)),
    removed: jsonOf(set.removed.map(({ name }) => name)),
  };
  const commonHash = fingerprint([common, definitions.common]);
  return {
    ...set,
    hash: fingerprint([set.names, commonHash, definitions.rest]),
    commonHash,
    offeredHash: fingerprint([...jsonByName]),
    definitions: offered?.some(({ json }) => json) ? definitions : undefined,
    tokens: undefined,
    hasShortMarker: hasShortMarker(request.tools ?? []),
    warnings: [
      ...mistakenNames("disabledTools", disabled, offered ?? [], templates.tools),
      ...mistakenNames(`modeTools.${mode}`, allowed ?? [], offered ?? [], templates.tools),
    ],
  };
}

export function* countTools(tools: RunTools, { createMeter }: Assembler): Work<void> {
  if (!tools.definitions || tools.tokens) return;
  const count = createMeter();
  const { common, rest, removed } = tools.definitions;
  tools.tokens = {
    common: (yield* count(common)).tokens,
    rest: (yield* count(rest)).tokens,
    removed: (yield* count(removed)).tokens,
  };
}
