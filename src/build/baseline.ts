/** What a run would have been sent without modes, to measure savings against. */
import { PromptgateError } from "../contract/error.ts";
import type { TokenCounts } from "../contract/replies.ts";
import type { Call } from "../engine/call.ts";
import { scaleTokens } from "../engine/models.ts";
import type { Work } from "../engine/work.ts";
import type { Assembler } from "./builder.ts";
import type { Inputs } from "./inputs.ts";
import { assemble, type Prompt } from "./layers.ts";
import { toolsFor } from "./tools.ts";

export interface Baseline {
  /** The prefix of the same request in full mode, and the session text that full mode adds. */
  fullPrefix: number;
  addedSession: number;
  /** The prefix of an unrestricted chat, and all the tools that were offered. */
  onePrompt: number;
}

const AS_CHAT = { plan: false, unattended: false, mayDelegate: true };

export function* baselineOf(
  call: Call,
  inputs: Inputs,
  prompt: Prompt,
  own: TokenCounts,
  assembler: Assembler,
): Work<Baseline> {
  const { mode, tools, model, plan, unattended, role } = inputs;
  const allTools = scaleTokens(tools.tokens?.removed ?? 0, model.facts) + (own.tools ?? 0);
  const isFree = !plan && !unattended && !role;
  if (mode === "full" && isFree) return { fullPrefix: own.prefix, addedSession: 0, onePrompt: allTools + own.prefix };

  /** Where the other prompt cannot be built, it is taken to be as long as this one. */
  function* tokensIn(layer: "prefix" | "session", label: string, other: () => Inputs): Work<number> {
    const key = `${label} ${inputs.tenant} ${tools.offeredHash} ${prompt.keys[layer]}`;
    let tokens = assembler.memos.fullTokens.get(key);
    if (tokens === undefined) {
      tokens = yield* countIn(layer, other(), assembler);
      assembler.memos.fullTokens.set(key, tokens);
    }
    return tokens ? scaleTokens(tokens, model.facts) : own[layer];
  }

  const inFull = (): Inputs => ({ ...inputs, mode: "full" });
  const chatTools = () => toolsFor({ ...call, role: undefined, parent: undefined }, "full", AS_CHAT, assembler);
  const asChat = (): Inputs => ({ ...inFull(), plan: false, unattended: false, role: undefined, tools: chatTools() });
  const dropsSessionText = mode !== "full" && prompt.session.parts.some(({ reason }) => reason === "mode");
  return {
    fullPrefix: mode === "full" ? own.prefix : yield* tokensIn("prefix", "full", inFull),
    addedSession: dropsSessionText ? Math.max(0, (yield* tokensIn("session", "session", inFull)) - own.session) : 0,
    onePrompt: allTools + (yield* tokensIn("prefix", "chat", asChat)),
  };
}

function* countIn(layer: "prefix" | "session", inputs: Inputs, assembler: Assembler): Work<number> {
  const context = layer === "prefix" ? {} : { ...inputs.context, now: null, notes: null };
  const contextKeys = layer === "prefix" ? { files: "", values: "" } : inputs.contextKeys;
  try {
    const prompt = yield* assemble({ ...inputs, context, contextKeys }, undefined, assembler);
    return prompt[layer].count?.tokens ?? 0;
  } catch (error) {
    if (!(error instanceof PromptgateError)) throw error;
    return 0;
  }
}
