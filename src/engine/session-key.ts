import type { Audience, RunKind } from "../contract/codes.ts";
import { splitName, storedName } from "./stored-name.ts";

/** A session key, with what its words say. */
export interface KeyFacts {
  /** As it is stored, with its tenant in it. */
  key: string;
  tenant: string;
  runKind: RunKind | undefined;
  /** What the key alone suggests. Undefined for a key of no known form. */
  audience: Audience | undefined;
  /** It names a group or a channel, which nothing makes private. */
  group: boolean;
  /** The key spells a background kind. Such keys come in floods, so stores keep them apart from chats. */
  background: boolean;
}

const AGENT_PART = /^agent:[^:]*:/i;
const LEADING_KIND = /^(cron|subagent|heartbeat)(?::|$)/i;
/** After one of these words, `heartbeat` is the name of a peer. */
const TRAILING_HEARTBEAT = /(?<!(?:^|:)(?:direct|dm|group|channel|thread|topic)):heartbeat$/i;
const GROUP = /(?:^|:)(?:group|channel):/i;
const ONE_PERSON = /(?:^|:)(?:direct|dm):/i;
const OWNER = /^main(?::(?:thread|topic):|$)/i;

/** For a key as a caller sends it. */
export function keyIn(tenant: string, key: string): KeyFacts {
  return readKey(storedName(tenant, key));
}

/** For a name that comes from a store. */
export function readKey(name: string): KeyFacts {
  const { tenant, key } = splitName(name);
  const agentPart = AGENT_PART.exec(key)?.[0];
  const rest = agentPart ? key.slice(agentPart.length) : key;
  const spelled =
    (LEADING_KIND.exec(rest)?.[1]?.toLowerCase() as RunKind | undefined) ??
    (TRAILING_HEARTBEAT.test(rest) ? "heartbeat" : undefined);
  const group = GROUP.test(rest);
  return {
    key: name,
    tenant,
    runKind: spelled ?? (agentPart ? "chat" : undefined),
    audience: group ? "shared" : agentPart ? readerOf(rest) : spelled && "unknown",
    group,
    background: spelled !== undefined,
  };
}

/** Chat services have many words for a room, so a chat is shared unless its key is known to be one person's. */
function readerOf(rest: string): Audience {
  const chat = rest.replace(TRAILING_HEARTBEAT, "");
  if (OWNER.test(chat)) return chat === rest ? "private" : "unknown";
  // The person in a direct chat may be a stranger.
  return LEADING_KIND.test(rest) || ONE_PERSON.test(chat) ? "unknown" : "shared";
}

/** `wasShared` is for a session that an earlier call declared shared, or may have. */
export function audienceOf(
  key: KeyFacts | undefined,
  declared: Audience | null | undefined,
  wasShared = false,
): Audience {
  if (key?.group) return "shared";
  return declared ?? (wasShared ? "shared" : (key?.audience ?? "unknown"));
}
