import { fingerprint } from "../engine/digest.ts";
import type { SessionRecord } from "./store.ts";

/** What a session's children may do, and who reads it. */
export type Bounds = Pick<SessionRecord, "shared" | "limits" | "tools">;

/** `record`, held also to each restriction of `other`. It is the same object if it has them all already. */
export function stricter(record: SessionRecord, other: Bounds): SessionRecord {
  const result = other.shared && !record.shared ? { ...record, shared: true } : record;
  const { limits } = record;
  if (!limits || !other.limits) return result;

  const plan = limits.plan || other.limits.plan;
  const unattended = limits.unattended || other.limits.unattended;
  const tools = limits.toolsId === other.limits.toolsId ? record.tools : inBoth(record.tools, other.tools);
  const sameTools = tools?.length === record.tools?.length;
  if (sameTools && plan === limits.plan && unattended === limits.unattended) return result;
  return { ...result, tools, limits: { plan, unattended, toolsId: sameTools ? limits.toolsId : fingerprint(tools) } };
}

/** If a store has forgotten either list, then what is in both is not known, and children are refused. */
function inBoth(a: Bounds["tools"], b: Bounds["tools"]): string[] | undefined {
  return a && b && a.filter(Set.prototype.has, new Set(b));
}
