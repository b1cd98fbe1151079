/** The types that the client and the library both export. */
export type * from "./codes.ts";
export type { Gate, RequestIn } from "./gate.ts";
export type { ProviderRequests } from "./provider-requests.ts";
export type {
  BuildReply,
  CatalogReply,
  PreviewReply,
  ResolveReply,
  SessionReply,
  SessionsReply,
  Warning,
} from "./replies.ts";
export type { BuildRequest, InlineAgent } from "./requests.ts";
export type { StatsReply } from "./stats.ts";
export type { ConversationState, PrepareRequest, Step } from "./steps.ts";
