import type { MissCause } from "../contract/codes.ts";

export const CAUSES: Record<MissCause, string> = {
  templates: "Templates were edited",
  agent: "The agent changed",
  mode: "Another mode",
  variant: "Another model variant",
  tools: "Other tools",
  restrictions: "Other restrictions",
  budget: "Another budget",
  context: "The context changed",
  expired: "The cache had expired",
  unexplained: "Unexplained",
};
