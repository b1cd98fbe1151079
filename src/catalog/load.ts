import type { Agent } from "../engine/agent.ts";
import { fingerprint } from "../engine/digest.ts";
import type { Templates } from "../engine/templates.ts";
import type { Work } from "../engine/work.ts";
import { bindAgent } from "./agents/bind.ts";
import { type AgentFolder, readAgentFolder } from "./agents/folder.ts";
import { createFootprint, type Footprint, isStale } from "./disk.ts";
import { CatalogError, type Fault, faultsOf } from "./fault.ts";
import { inEach, rootsOf, subfolders } from "./layout.ts";
import type { CreateMeter } from "./rules/budget.ts";
import { type CheckAgent, createChecker, danglingRules } from "./rules/check.ts";
import { loadShared, type Shared } from "./shared.ts";

/** Checked whole, and never changed. */
export interface Catalog {
  revision: string;
  templates: Templates;
  agents: ReadonlyMap<string, Agent>;
}

export interface LoadOptions {
  /** The folder that is laid over the shipped catalog. */
  templates?: string;
  /** False skips `rules.yaml`, for commands that show what a catalog renders whether or not it is right. */
  rules?: boolean;
  /** Called only for an agent that has a budget. */
  createMeter: CreateMeter;
}

type Outcome<T> = { value: T } | { faults: readonly Fault[] };

/** One part of a catalog that is read as a whole, with what reading it touched. */
interface Unit<T> {
  footprint: Footprint;
  outcome: Outcome<T>;
}

interface AgentUnit extends Unit<AgentFolder> {
  bound?: { to: Shared; outcome: Outcome<Agent> };
}

/** The result of a load, good or bad. The next load reads again only the units whose files have changed. */
export interface Load {
  result: Catalog | CatalogError;
  shared: Unit<Shared & { check: CheckAgent | undefined }>;
  listing: Unit<string[]>;
  agents: ReadonlyMap<string, AgentUnit>;
}

export function* loadCatalog(options: LoadOptions, previous?: Load): Work<Load> {
  const roots = rootsOf(options.templates);
  const shared = yield* refresh(previous?.shared, function* (footprint) {
    const loaded = yield* loadShared(footprint, roots);
    // A touched file with the same text must not cost a check of every agent.
    const before = previous && "value" in previous.shared.outcome ? previous.shared.outcome.value : undefined;
    if (before?.templates.hash === loaded.templates.hash) return before;
    return {
      ...loaded,
      check: options.rules === false ? undefined : yield* createChecker(loaded, options.createMeter),
    };
  });
  const listing = yield* refresh(previous?.listing, function* (footprint) {
    yield;
    return subfolders(footprint, inEach(roots, "agents"));
  });

  const agents = new Map<string, AgentUnit>();
  for (const id of "value" in listing.outcome ? listing.outcome.value : []) {
    const unit: AgentUnit = yield* refresh(previous?.agents.get(id), (footprint) =>
      readAgentFolder(footprint, roots, id),
    );
    if ("value" in shared.outcome && "value" in unit.outcome && unit.bound?.to !== shared.outcome.value) {
      unit.bound = {
        to: shared.outcome.value,
        outcome: yield* attempt(bindAndCheck(unit.outcome.value, shared.outcome.value)),
      };
    }
    agents.set(id, unit);
  }
  return { result: assemble({ shared, listing, agents }), shared, listing, agents };
}

function* bindAndCheck(folder: AgentFolder, shared: Shared & { check: CheckAgent | undefined }): Work<Agent> {
  const agent = yield* bindAgent(folder, shared);
  if (!shared.check) return agent;
  const { file, lineOf } = folder.settings;
  const warnings = yield* shared.check(agent, { file, line: lineOf("budget") });
  return { ...agent, warnings: [...agent.warnings, ...warnings] };
}

function assemble({ shared, listing, agents: units }: Omit<Load, "result">): Catalog | CatalogError {
  if ("faults" in shared.outcome) return new CatalogError(oncePerCause(shared.outcome.faults));
  const faults = "faults" in listing.outcome ? [...listing.outcome.faults] : [];
  const agents = new Map<string, Agent>();
  for (const [id, unit] of units) {
    const outcome = "faults" in unit.outcome ? unit.outcome : unit.bound?.outcome;
    if (outcome && "value" in outcome) agents.set(id, outcome.value);
    else faults.push(...(outcome?.faults ?? []));
  }
  const { templates, check } = shared.outcome.value;
  if (faults.length === 0 && check) faults.push(...danglingRules(shared.outcome.value, agents));
  if (faults.length > 0) return new CatalogError(oncePerCause(faults));

  const settings = [...agents.values()].map((it) => [it.id, it.hash, it.mode, it.toolsHash, it.budget]);
  return { revision: fingerprint([templates.hash, settings]).slice(0, 12), templates, agents };
}

/** A fault in a shared section shows in every agent, and one in a partial in every section. The first is enough. */
function oncePerCause(faults: readonly Fault[]): Fault[] {
  const byCause = new Map<string, Fault>();
  for (const { file, line, message, example } of faults)
    byCause.getOrInsert(`${file}:${line}:${message}`, {
      file,
      line,
      message: example ? `${message} (${example})` : message,
    });
  return [...byCause.values()];
}

function* refresh<U extends Unit<T>, T>(
  unit: U | undefined,
  read: (footprint: Footprint) => Work<T>,
): Work<U | Unit<T>> {
  if (unit && !(yield* isStale(unit.footprint))) return unit;
  const footprint = createFootprint();
  return { footprint, outcome: yield* attempt(read(footprint)) };
}

function* attempt<T>(work: Work<T>): Work<Outcome<T>> {
  try {
    return { value: yield* work };
  } catch (error) {
    return { faults: faultsOf(error) };
  }
}

export function footprintsOf(load: Load): Footprint[] {
  return [load.shared, load.listing, ...load.agents.values()].map((unit) => unit.footprint);
}
