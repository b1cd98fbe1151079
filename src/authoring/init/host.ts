/** What this machine has, of all that a workspace's skills ask for. */
import which from "which";
import type { Host, Needs } from "../../catalog/agents/skill-needs.ts";

/** Undefined if no skill asks for anything. Of a variable only the name is taken. */
export function hostFor(needs: readonly Needs[]): Host | undefined {
  const asked = (...lists: (keyof Needs)[]): string[] =>
    [...new Set(needs.flatMap((it) => lists.flatMap((list) => it[list])))].sort();
  if (asked("os", "bins", "anyBins", "env").length === 0) return undefined;
  return {
    os: process.platform,
    bins: asked("bins", "anyBins").filter((name) => which.sync(name, { nothrow: true })),
    env: asked("env").filter((name) => Object.hasOwn(process.env, name) && process.env[name]),
  };
}
