import type { Audience, RunKind } from "../contract/codes.ts";

/** A session key, with what its words say. */
export interface KeyFacts {
  key: string;
  runKind: RunKind | undefined;
  audience: Audience;
  /** The key spells a background kind. Such keys come in floods, so stores keep them apart from chats. */
  background: boolean;
}

const AGENT_PART = /^agent:[^:]*:/i;
const LEADING_KIND = /^(cron|subagent|heartbeat)(?::|$)/i;
/** After one of these words, `heartbeat` is the name of a peer. */
const TRAILING_HEARTBEAT = /(?<!(?:^|:)(?:direct|dm|group|channel|thread|topic)):heartbeat$/i;
const SHARED_PART = /(?:^|:)(?:group|channel):/i;

export function readKey(key: string): KeyFacts {
  const agentPart = AGENT_PART.exec(key)?.[0];
  const rest = agentPart ? key.slice(agentPart.length) : key;
  const spelled =
    (LEADING_KIND.exec(rest)?.[1]?.toLowerCase() as RunKind | undefined) ??
    (TRAILING_HEARTBEAT.test(rest) ? "heartbeat" : undefined);
  const isMain = agentPart !== undefined && rest.length === 4 && rest.toLowerCase() === "main";
  return {
    key,
    runKind: spelled ?? (agentPart ? "chat" : undefined),
    audience: SHARED_PART.test(rest) ? "shared" : isMain ? "private" : "unknown",
    background: spelled !== undefined,
  };
}

/** A key that names a group outranks what the request claims: nothing makes a group private. */
export function audienceOf(key: KeyFacts | undefined, declared: Audience | null | undefined): Audience {
  return key?.audience === "shared" ? "shared" : (declared ?? key?.audience ?? "unknown");
}
