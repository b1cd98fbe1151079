import { RUN_KINDS } from "../../contract/codes.ts";
import type { Warning } from "../../contract/replies.ts";
import type { Agent } from "../../engine/agent.ts";
import { automaticMode } from "../../engine/modes.ts";
import type { Run } from "../../engine/sections.ts";
import type { Outcomes } from "./outcomes.ts";

/** A warning and no fault, since an agent that only ever chats needs nothing for the lighter modes. */
export function emptyPrefixes(agent: Agent, present: readonly Outcomes[], trials: readonly Run[]): Warning[] {
  const prefix = present.filter(({ section }) => section.layer === "prefix");
  // Most agents have a section, such as identity, that speaks in every trial.
  if (prefix.some(({ texts, groupOf }) => texts.lastIndexOf("") === 0 && !groupOf.includes(0))) return [];
  const empty = trials.filter((_, index) => !prefix.some(({ texts, groupOf }) => texts[groupOf[index] ?? 0]));
  return [...new Set(empty.map(({ mode }) => mode))].flatMap((mode) => {
    const kinds = RUN_KINDS.filter((kind) => automaticMode(agent.mode, kind).mode === mode);
    if (kinds.length === 0) return [];
    const message = `The prefix can be empty in ${mode} mode, and then ${kinds.join(" and ")} runs are refused.`;
    return { code: "empty-prefix" as const, message, agent: agent.id };
  });
}
