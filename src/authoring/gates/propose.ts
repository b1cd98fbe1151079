/** Turns the classifier's verdicts on an agent's files into entries for `gates`. A part that has a gate is left alone. */
import type { AgentFolder } from "../../catalog/agents/folder.ts";
import type { Mode } from "../../contract/codes.ts";
import { LIMITS } from "../../contract/limits.ts";
import type { Verdict } from "../../engine/classify/classify.ts";
import type { Cues } from "../../engine/classify/cues.ts";
import { idOfKey, keysOf } from "../../engine/files/gate-keys.ts";
import { type GatedFile, gateFiles } from "../../engine/files/heading-gates.ts";
import { type FilePart, partsAround } from "../../engine/files/parts.ts";
import { finish } from "../../engine/work.ts";

export interface ProposedGate {
  key: string;
  modes: readonly Mode[];
  kind: Verdict["kind"];
  why: string;
}

export function proposeGates({ files, settings }: AgentFolder, cues: Cues): ProposedGate[] {
  const gates = settings.value.gates ?? {};
  const { gated } = finish(gateFiles(files, gates, cues));
  // A file that is imported under a gate has that gate already.
  const proposed = gated.filter(({ reach }) => !reach.modes).map(proposeFor);
  // Whole files only, since a gate may rely on those of the parts below it.
  let room = LIMITS.gates - Object.keys(gates).length;
  return proposed.flatMap((ofFile) => {
    if (ofFile.length > room) return [];
    room -= ofFile.length;
    return ofFile;
  });
}

function proposeFor({ path, parts, reach }: GatedFile): ProposedGate[] {
  const keys = uniqueKeys(path, parts);
  // A gate holds for all the parts below it, and ends the guessing for them.
  const aboveUnnamed = new Set(parts.filter((part) => !keys.has(part)).flatMap(partsAround));
  const aboveWork = new Set(parts.filter(({ verdict }) => verdict?.kind === "work").flatMap(partsAround));

  const proposed: ProposedGate[] = [];
  const inForce = new Map<FilePart | undefined, readonly Mode[] | undefined>();
  for (const part of parts) {
    const { verdict } = part;
    const inherited = inForce.get(part.outer);
    inForce.set(part, inherited);
    const key = keys.get(part);
    if (!verdict || !key || !part.heading || aboveUnnamed.has(part)) continue;
    // What a limit imports is a limit too, whatever it looks like by itself.
    if (reach.boundary && !verdict.modes.includes("minimal")) continue;
    const takesAway = !verdict.modes.includes("task");
    // Work needs no gate. Nor may one that only adds minimal stand above work, which would then go there too.
    if (!inherited && !takesAway && (verdict.kind === "work" || aboveWork.has(part))) continue;
    const modes: readonly Mode[] = verdict.forMinimal ? [...verdict.modes, "minimal"] : verdict.modes;
    if (modes.join() === inherited?.join()) continue;
    inForce.set(part, modes);
    proposed.push({ key, modes, kind: verdict.kind, why: verdict.why });
  }
  return proposed;
}

/** The shortest key that names each part and no other. Two parts with the same headings have none. */
function uniqueKeys(path: string, parts: readonly FilePart[]): Map<FilePart, string> {
  const named = Map.groupBy(
    parts.flatMap(({ headings }) => keysOf(path, headings)),
    idOfKey,
  );
  const isUsable = (key: string): boolean =>
    key.length <= LIMITS.pathLength && !path.includes("#") && named.get(idOfKey(key))?.length === 1;
  const keys = new Map<FilePart, string>();
  for (const part of parts) {
    const key = keysOf(path, part.headings).find(isUsable);
    if (key) keys.set(part, key);
  }
  return keys;
}
