import type { Access, Capability, RemovalReason } from "../contract/codes.ts";
import { fieldError, quote } from "../contract/error.ts";
import { type Tool, toolName } from "../contract/fields.ts";
import { fingerprint } from "./digest.ts";
import { byCodePoint } from "./text.ts";

/** Lower-cased tool name to capability. Where several tools give one capability, prompts name the lowest `rank`. */
export type ToolTable = ReadonlyMap<string, { name: string; capability: Capability; rank: number }>;

/** A tool, without whatever else its definition holds. */
export type OfferedTool = {
  name: string;
  capability?: Capability;
  readOnly?: boolean;
};

export interface ToolFilters {
  /** Lower-cased names and capabilities. */
  disabled: ReadonlySet<string>;
  plan: boolean;
  nobodyToAsk: boolean;
  mayDelegate: boolean;
  access: Access;
  parentTools: ReadonlySet<string> | undefined;
}

export interface ToolSet {
  /** The same for any two requests that leave the same tools with the same capabilities. */
  id: string;
  names: string[];
  byCapability: Partial<Record<Capability, string>>;
  removed: { name: string; reason: RemovalReason }[];
}

export function offeredTool(tool: Tool): OfferedTool {
  if (typeof tool === "string") return { name: tool };
  return {
    name: toolName(tool) ?? "",
    capability: tool.capability ?? undefined,
    readOnly: tool.readOnly ?? tool.annotations?.readOnlyHint ?? undefined,
  };
}

export function filterTools(offered: readonly OfferedTool[], table: ToolTable, filters: ToolFilters): ToolSet {
  const kept: (OfferedTool & { rank: number })[] = [];
  const removed: ToolSet["removed"] = [];
  for (const { name, capability, readOnly } of withoutRepeats(offered)) {
    const known = table.get(name.toLowerCase());
    const tool = {
      name,
      readOnly,
      capability: capability ?? known?.capability,
      rank: capability ? -1 : (known?.rank ?? 0),
    };
    const reason = removalReason(tool, filters);
    if (reason) removed.push({ name, reason });
    else kept.push(tool);
  }
  const byCapability: ToolSet["byCapability"] = {};
  for (const { name, capability } of kept.toSorted((a, b) => a.rank - b.rank)) {
    if (capability) byCapability[capability] ??= name;
  }
  const names = kept.map((tool) => tool.name);
  return { id: fingerprint([names, Object.entries(byCapability).sort()]), names, byCapability, removed };
}

function removalReason(tool: OfferedTool, filters: ToolFilters): RemovalReason | undefined {
  const { name, capability } = tool;
  const mayWrite = capability === "edit" || (!capability && !tool.readOnly);
  if (filters.disabled.has(name.toLowerCase()) || (capability && filters.disabled.has(capability))) return "disabled";
  if (filters.plan && mayWrite) return "plan";
  if (filters.nobodyToAsk && capability === "ask") return "unattended";
  if (!filters.mayDelegate && capability === "delegate") return "child";
  if (filters.access !== "all" && (mayWrite || capability === "ask")) return "role-access";
  if (filters.access === "read-only" && capability === "shell") return "role-access";
  if (filters.parentTools && !filters.parentTools.has(name)) return "parent-lacks";
  return undefined;
}

/** Sorted by name. Repeats merge in a way that their order cannot sway. */
function withoutRepeats(tools: readonly OfferedTool[]): OfferedTool[] {
  const byName = new Map<string, OfferedTool>();
  for (const tool of tools) {
    const other = byName.get(tool.name);
    if (other?.capability && tool.capability && other.capability !== tool.capability) {
      throw fieldError("tools", `${quote(tool.name)} is given two capabilities`);
    }
    byName.set(tool.name, {
      name: tool.name,
      capability: tool.capability ?? other?.capability,
      readOnly: other?.readOnly === false ? false : (tool.readOnly ?? other?.readOnly),
    });
  }
  return [...byName.values()].sort((a, b) => byCodePoint(a.name, b.name));
}
