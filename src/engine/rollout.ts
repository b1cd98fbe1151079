import { hash } from "node:crypto";
import type { Agent } from "./agent.ts";
import type { KeyFacts } from "./session-key.ts";

/** A share of an agent's sessions is built from the files of the agent `to`. */
export interface Rollout {
  to: string;
  share: number;
  /** Those files, under the id of the agent that calls ask for. */
  agent: Agent;
}

/** Which side of a rollout a call is on. */
export interface Side {
  to: string;
  moved: boolean;
}

/**
 * Each session has a fixed place between 0 and 1, the same on every replica, and moves once the share passes it. A call
 * without a session is on neither side until all have moved, since nothing would keep its next call on the same one.
 */
export function sideOf({ to, share }: Rollout, key: KeyFacts | undefined): Side | undefined {
  if (share === 1) return { to, moved: true };
  return key && { to, moved: Number.parseInt(hash("sha256", key.key).slice(0, 8), 16) / 2 ** 32 < share };
}
