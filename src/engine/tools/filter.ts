/** Which of the offered tools a run gets, and in what order. */
import type { Access, Capability, RemovalReason } from "../../contract/codes.ts";
import { fingerprint } from "../digest.ts";
import { namesOf, type ToolTable, withoutPrefix } from "./names.ts";
import type { OfferedTool } from "./offered.ts";

export interface KnownTools {
  tools: ToolTable;
  /** Lower-cased names of tools that give no capability, and change nothing outside the conversation. */
  readOnlyTools: ReadonlySet<string>;
}

export interface ToolFilters {
  /** Lower-cased names and capabilities, as `allowed` is. */
  disabled: ReadonlySet<string>;
  /** Set where the agent limits the tools of this mode. */
  allowed?: ReadonlySet<string>;
  plan: boolean;
  unattended: boolean;
  mayDelegate: boolean;
  access: Access;
  parentTools?: ReadonlySet<string>;
}

export interface ToolSet {
  /** The same for any two requests that leave the same tools with the same capabilities. */
  id: string;
  /** False where neither the request nor the agent says which tools there are. */
  stated: boolean;
  /** Sorted, but for those that delegate and then those that ask, which come last because background runs lose them. */
  names: string[];
  /** How many of `names` come before those. */
  common: number;
  byCapability: Partial<Record<Capability, string>>;
  removed: { name: string; reason: RemovalReason }[];
}

interface Recognised extends OfferedTool {
  rank: number;
  /** Every name and capability by which it can be taken away, also those behind a server's prefix. */
  labels: Set<string>;
  capabilities: Set<Capability>;
  mayWrite: boolean;
}

export function filterTools(
  offered: readonly OfferedTool[] | undefined,
  known: KnownTools,
  filters: ToolFilters,
): ToolSet {
  const tools = (offered ?? []).map((tool) => recognise(tool, known));
  const reasons = new Map(tools.map((tool) => [tool, removalReason(tool, filters)]));
  keepSearchWithDeferred(reasons);
  const kept = tools.filter((tool) => !reasons.get(tool));

  const byCapability: ToolSet["byCapability"] = {};
  for (const { name, capability } of kept.toSorted((a, b) => a.rank - b.rank)) {
    if (capability) byCapability[capability] ??= name;
  }
  const place = ({ capabilities }: Recognised): number => (capabilities.has("ask") ? 2 : +capabilities.has("delegate"));
  return {
    id: offered ? fingerprint([kept.map(({ name }) => name), Object.entries(byCapability).sort()]) : "not stated",
    stated: offered !== undefined,
    names: kept.toSorted((a, b) => place(a) - place(b)).map(({ name }) => name),
    common: kept.filter((tool) => place(tool) === 0).length,
    byCapability,
    removed: [...reasons].flatMap(([{ name }, reason]) => (reason ? { name, reason } : [])),
  };
}

/** The tools of which promptgate knows nothing: no capability, and not whether they write. */
export function unrecognised(offered: readonly OfferedTool[], known: KnownTools): string[] {
  return offered
    .map((tool) => recognise(tool, known))
    .filter(({ capability, readOnly, mayWrite }) => !capability && readOnly === undefined && mayWrite)
    .map(({ name }) => name);
}

function recognise(tool: OfferedTool, known: KnownTools): Recognised {
  // The name of a namespace or a server says nothing of what is in it.
  const isGroup = tool.type === "namespace" || tool.type?.startsWith("mcp");
  const names = namesOf(tool);
  const entry = isGroup ? undefined : names.map((name) => known.tools.get(name)).find(Boolean);
  const isReadOnly = tool.readOnly ?? (!isGroup && names.some((name) => known.readOnlyTools.has(name)));
  const capability = tool.capability ?? entry?.capability;

  // A guess from behind a prefix can only take a tool away. It gives no capability, and no right to stay in a plan.
  const unprefixed = isGroup ? [] : withoutPrefix(tool.name);
  const guesses = capability ? [capability] : unprefixed.flatMap((name) => known.tools.get(name)?.capability ?? []);
  const members = (tool.members ?? []).map((member) => recognise(member, known));
  const capabilities = new Set([...guesses, ...members.flatMap((member) => [...member.capabilities])]);
  const saysItWrites = tool.readOnly === false && tool.capability !== "shell";
  const isUnknown = members.length > 0 ? members.some((member) => member.mayWrite) : !capability;
  return {
    ...tool,
    capability,
    rank: tool.capability ? -1 : (entry?.rank ?? 0),
    labels: new Set([...names, ...unprefixed, ...capabilities, ...members.flatMap((member) => [...member.labels])]),
    capabilities,
    mayWrite: saysItWrites || capabilities.has("edit") || (isUnknown && !isReadOnly),
  };
}

function removalReason(tool: Recognised, filters: ToolFilters): RemovalReason | undefined {
  const { name, capability, labels, capabilities, mayWrite } = tool;
  const { allowed } = filters;
  if (!labels.isDisjointFrom(filters.disabled)) return "disabled";
  if (filters.plan && mayWrite) return "plan";
  if (filters.unattended && capabilities.has("ask")) return "unattended";
  if (!filters.mayDelegate && capabilities.has("delegate")) return "child";
  if (filters.access !== "all" && (mayWrite || capabilities.has("ask"))) return "role-access";
  if (filters.access === "read-only" && capabilities.has("shell")) return "role-access";
  if (filters.parentTools && !filters.parentTools.has(name)) return "parent-lacks";
  if (allowed && !allowed.has(name.toLowerCase()) && !allowed.has(capability ?? "")) return "mode";
  return undefined;
}

/** Deferred tools cannot be found without a tool search. A mode leaves it in for them; any other filter takes them too. */
function keepSearchWithDeferred(reasons: Map<Recognised, RemovalReason | undefined>): void {
  const tools = [...reasons.keys()];
  const searches = tools.filter(({ labels }) => labels.values().some((label) => /^tool_?search/.test(label)));
  const deferred = tools.filter(
    (tool) => !reasons.get(tool) && (tool.deferred || tool.members?.some((it) => it.deferred)),
  );
  const [first] = searches;
  if (!first || deferred.length === 0 || searches.some((search) => !reasons.get(search))) return;
  const byMode = searches.find((search) => reasons.get(search) === "mode");
  if (byMode) reasons.set(byMode, undefined);
  else for (const tool of deferred) reasons.set(tool, reasons.get(first));
}
