/**
 * What a section renders in each trial. There are thousands of trials, but a section can tell only a few apart: those
 * that differ in its gate or in something that it reads. It is rendered once for each such group.
 */
import type { Capability, LayerName } from "../../contract/codes.ts";
import type { Agent } from "../../engine/agent.ts";
import { mayHearPrivate } from "../../engine/context.ts";
import { prefixScope, sessionScope, turnScope } from "../../engine/scope.ts";
import { bodiesOf, closedBy, type Run, renderSection, type Scope, type Section } from "../../engine/sections.ts";
import type { Work } from "../../engine/work.ts";
import { CatalogError, type Fault, faultsOf } from "../fault.ts";
import { describeTrial } from "./trials.ts";

interface Grouping {
  /** For each trial, its group. Group 0 is where the gate is shut. */
  groupOf: Uint16Array;
  /** One trial from each of the other groups. */
  samples: Run[];
  /** Set if nothing of the agent is read, and so every agent gets these texts. */
  texts?: string[];
  /** Set in their place if the section fails. A runaway template is then run once, and not for each agent. */
  failure?: Failure;
}

interface Failure {
  faults: readonly Fault[];
  trial: Run;
}

export interface Outcomes extends Grouping {
  section: Section;
  /** By group. */
  texts: string[];
}

export type OutcomeFinder = (section: Section, agent: Agent) => Work<Outcomes>;

export function createOutcomeFinder(trials: readonly Run[], roleReads: readonly string[]): OutcomeFinder {
  const groupings = new WeakMap<Section, Grouping>();

  return function* (section, agent) {
    const reads = [section.body, ...section.variants.values()]
      .flatMap((body) => body.reads)
      .concat(section.id === "role" ? roleReads : []);
    let grouping = groupings.get(section);
    if (!grouping) {
      grouping = groupTrials(section, reads, trials);
      groupings.set(section, grouping);
      yield;
    }
    if (grouping.texts) return { ...grouping, section, texts: grouping.texts };
    if (grouping.failure) throw errorFor(agent, grouping.failure);

    const sameForAll = !reads.some((path) => /^(?:agent|private|heartbeat)\b/.test(path));
    const texts = [""];
    for (const trial of grouping.samples) {
      try {
        texts.push(renderSection(section, trial, sampleScope(section.layer, [section], agent, trial)));
      } catch (error) {
        const failure = { faults: faultsOf(error), trial };
        if (sameForAll) grouping.failure = failure;
        throw errorFor(agent, failure);
      }
      yield;
    }
    if (sameForAll) grouping.texts = texts;
    return { ...grouping, section, texts };
  };
}

function errorFor(agent: Agent, { faults, trial }: Failure): CatalogError {
  return new CatalogError(faults.map((it) => ({ ...it, example: describeTrial(agent.id, trial) })));
}

function groupTrials(section: Section, reads: readonly string[], trials: readonly Run[]): Grouping {
  const names = new Set(
    reads.map((path) =>
      /^tool\.|^agent\.(?:persona|instructions|team)/.test(path)
        ? path.split(".", 2).join(".")
        : path.replace(/^(?!agent\.)(\w+)\..*/, "$1"),
    ),
  );
  if (section.variants.size > 0) names.add("variant");
  if (section.id === "role") names.add("role");
  const probes = [...names].flatMap((name) => probeFor(name) ?? []);

  const groups = new Map<string, number>();
  const samples: Run[] = [];
  const groupOf = new Uint16Array(trials.length);
  for (const [index, trial] of trials.entries()) {
    if (closedBy(section, trial)) continue;
    let key = "";
    for (const probe of probes) key += `${probe(trial)},`;
    groupOf[index] = groups.getOrInsertComputed(key, () => samples.push(trial));
  }
  return { groupOf, samples };
}

type Probe = (trial: Run) => unknown;

const byMode: Probe = (trial) => trial.mode;
const PROBES = new Map<string, Probe>([
  ...["mode", "agent", "agent.persona", "agent.instructions", "agent.team"].map((name): [string, Probe] => [
    name,
    byMode,
  ]),
  ["variant", (trial) => trial.model.variant],
  ["tools", (trial) => trial.tools.id],
  ["noTools", (trial) => trial.tools.names.length === 0],
  ["tool", (trial) => trial.tools.id],
  ["plan", (trial) => trial.plan],
  ["unattended", (trial) => trial.unattended],
  ["role", (trial) => trial.role?.name],
  ["audience", (trial) => trial.audience],
  ["runKind", (trial) => trial.runKind],
  ["private", (trial) => mayHearPrivate(trial)],
]);

/** What a variable's value depends on in a trial, or undefined if it is the same in all. */
function probeFor(name: string): Probe | undefined {
  const capability = name.startsWith("tool.") ? (name.slice(5) as Capability) : undefined;
  return capability ? (trial) => capability in trial.tools.byCapability : PROBES.get(name);
}

/** A context with something in every field, including each `vars` and `environment` key that the sections read. */
export function sampleScope(layer: LayerName, sections: readonly Section[], agent: Agent, trial: Run): Scope {
  if (layer === "prefix") return prefixScope(agent, trial);
  const keysOf = (map: string): Record<string, string> => {
    const paths = sections
      .flatMap((section) => bodiesOf(section, trial))
      .flatMap((body) => body.reads.filter((path) => path.startsWith(`context.${map}.`)));
    return Object.fromEntries(["key", ...paths.map((path) => path.split(".")[2])].map((key) => [key, "1"]));
  };
  const files = {
    files: [{ path: "file", content: "1" }],
    skills: [{ name: "1", description: "1", location: "1" }],
    private: mayHearPrivate(trial) ? agent.private : [],
    heartbeat: agent.heartbeat,
  };
  const values = { memory: "1", environment: keysOf("environment"), vars: keysOf("vars") };
  return layer === "session"
    ? sessionScope(agent, trial, files, values)
    : turnScope(agent, trial, files, values, { now: "1", notes: "1", model: "1" });
}
