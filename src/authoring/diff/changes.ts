import { MODES, type Mode } from "../../contract/codes.ts";
import { fingerprint } from "../../engine/digest.ts";
import { type Edit, patchOf } from "./patches.ts";
import type { Probe } from "./probes.ts";

/** One request in which two catalogs differ. */
export interface DiffCase {
  agent: string;
  mode: Mode;
  /** A variant, or an alias whose meaning was edited. */
  variant: string;
  /** What else the request needs. */
  request: Probe;
}

/** A change, however many prompts it reaches. Each agent, mode and variant listed has it in some request. */
export interface Change {
  /** Null for a change in the order or spacing of sections. */
  section: string | null;
  patch: string;
  agents: string[];
  modes: Mode[];
  variants: string[];
  example: DiffCase;
}

export interface ChangeLog {
  note(edit: Edit, diffCase: DiffCase): void;
  list(): Change[];
}

/** Edits that add and remove the same lines of a section are one change, whatever stands around them. */
export function createChangeLog(): ChangeLog {
  const byTexts = new Map<string, Change>();
  const byLines = new Map<string, Change>();

  function changeFor({ section, texts }: Edit, example: DiffCase): Change {
    const patch = patchOf(texts);
    const key = fingerprint([section, patch.split("\n").filter((line) => /^[-+]/.test(line))]);
    return byLines.getOrInsert(key, { section, patch, agents: [], modes: [], variants: [], example });
  }

  return {
    note(edit, diffCase) {
      const change = byTexts.getOrInsertComputed(fingerprint(edit), () => changeFor(edit, diffCase));
      if (!change.agents.includes(diffCase.agent)) change.agents.push(diffCase.agent);
      if (!change.variants.includes(diffCase.variant)) change.variants.push(diffCase.variant);
      change.modes = MODES.filter((mode) => mode === diffCase.mode || change.modes.includes(mode));
    },
    list: () => [...byLines.values()],
  };
}
