import { MODES, type Mode } from "../../contract/codes.ts";
import { fingerprint } from "../../engine/digest.ts";
import { type Edit, patchOf } from "./patches.ts";
import type { Probe } from "./probes.ts";

/** One request in which two catalogs differ. */
export interface Sighting {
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
  example: Sighting;
}

export interface ChangeLog {
  note(edit: Edit, sighting: Sighting): void;
  list(): Change[];
}

/** Edits that add and remove the same lines of a section are one change, whatever stands around them. */
export function createChangeLog(): ChangeLog {
  const byTexts = new Map<string, Change>();
  const byLines = new Map<string, Change>();

  function changeFor({ section, texts }: Edit, example: Sighting): Change {
    const patch = patchOf(texts);
    const key = fingerprint([section, patch.split("\n").filter((line) => /^[-+]/.test(line))]);
    const change = byLines.get(key) ?? { section, patch, agents: [], modes: [], variants: [], example };
    byLines.set(key, change);
    return change;
  }

  return {
    note(edit, sighting) {
      const key = fingerprint(edit);
      const change = byTexts.get(key) ?? changeFor(edit, sighting);
      byTexts.set(key, change);
      if (!change.agents.includes(sighting.agent)) change.agents.push(sighting.agent);
      if (!change.variants.includes(sighting.variant)) change.variants.push(sighting.variant);
      change.modes = MODES.filter((mode) => mode === sighting.mode || change.modes.includes(mode));
    },
    list: () => [...byLines.values()],
  };
}
