import { proposeGates } from "../../authoring/gates/propose.ts";
import { saveGates } from "../../authoring/gates/save.ts";
import { gateLines } from "../../authoring/gates/write.ts";
import { agentIds, readAgent, readShared } from "../../authoring/unchecked.ts";
import { quote } from "../../contract/error.ts";
import type { CatalogFlags } from "../flags.ts";
import { didYouMean, Failure } from "../output/failure.ts";
import { inertLine, print, printJson } from "../output/terminal.ts";
import { counted } from "../output/words.ts";

export function gates({ templates, agent, write, json }: CatalogFlags & { agent: string; write?: boolean }): void {
  if (write && templates === undefined)
    throw new Failure(2, "--write needs a catalog of your own, given with --templates");
  const { cues } = readShared(templates);
  const ids = agentIds(templates);
  if (!ids.includes(agent)) throw new Failure(1, `There is no agent ${quote(agent)}.`, didYouMean(agent, ids));

  const folder = readAgent(templates, agent);
  const proposed = proposeGates(folder, cues);
  const written =
    write && templates !== undefined && proposed.length > 0 ? saveGates(templates, folder, proposed) : null;
  if (json) printJson({ gates: proposed, written });
  else if (proposed.length === 0) print([inertLine(`# No part of the files of ${agent} needs a gate that it lacks.`)]);
  else {
    const count = counted(proposed.length, "gate");
    // The last line is a comment, so that all of the output is YAML.
    const outcome = written ? `# Added ${count} to ${written}.` : `# --write adds ${count} to the agent's agent.yaml.`;
    print(["gates:", ...gateLines(proposed, "  ")].map(inertLine), [inertLine(outcome)]);
  }
}
