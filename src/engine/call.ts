import type { Warning } from "../contract/replies.ts";
import type { BuildRequest } from "../contract/requests.ts";
import type { Agent } from "./agent.ts";
import type { Side } from "./rollout.ts";
import type { Role } from "./sections.ts";
import type { KeyFacts } from "./session-key.ts";
import type { Templates } from "./templates.ts";

/** What a session's last build was held to, and any side call since. Its children are held to the same. */
export interface Limits {
  plan: boolean;
  unattended: boolean;
  /** The id of the tool set that it was left with. */
  toolsId: string;
}

export interface Parent extends Limits {
  tools: readonly string[];
}

/** A request with its names looked up, in the one catalog that it sees from start to end. */
export interface Call {
  request: BuildRequest;
  tenant: string;
  revision: string;
  templates: Templates;
  agent: Agent;
  /** Set where the agent has a rollout. If this call has moved, `agent` has the other agent's files. */
  rollout?: Side;
  /** Set where `agent` is the last good version of one whose files now have a fault. */
  heldBackWarning?: Warning;
  role: Role | undefined;
  key: KeyFacts | undefined;
  parent: Parent | undefined;
  now: number;
}
