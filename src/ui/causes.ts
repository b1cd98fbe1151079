import type { ChangeCause } from "../contract/codes.ts";

export const CAUSES: Record<ChangeCause, string> = {
  templates: "Templates were edited",
  agent: "The agent changed",
  mode: "Another mode",
  variant: "Another model variant",
  tools: "Other tools",
  restrictions: "Other restrictions",
  budget: "Another budget",
  context: "The context changed",
};
