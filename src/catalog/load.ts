/** Reads a catalog's folders once. `compose.ts` decides what is served of that reading. */
import { join } from "node:path";
import type { Agent } from "../engine/agent.ts";
import type { Rollout } from "../engine/rollout.ts";
import type { Templates } from "../engine/templates.ts";
import type { Work } from "../engine/work.ts";
import { bindAgent } from "./agents/bind.ts";
import { type AgentFolder, readAgentFolder } from "./agents/folder.ts";
import { createFootprint, type Footprint, isStale } from "./disk.ts";
import { CatalogError, type Fault } from "./fault.ts";
import { inEach, rootsOf, SHIPPED, subfolders } from "./layout.ts";
import type { CreateMeter } from "./rules/budget.ts";
import { type CheckAgent, createChecker } from "./rules/check.ts";
import type { Rule } from "./rules/rule.ts";
import { loadShared, type Shared } from "./shared.ts";

/** What is served. It is never changed: an edit makes a new one. */
export interface Catalog {
  revision: string;
  templates: Templates;
  /** Those that can be built. For an agent that is held back, this is its last good version. */
  agents: ReadonlyMap<string, Agent>;
  heldBack: ReadonlyMap<string, HeldBack>;
  /** By the id of the agent that calls ask for. */
  rollouts: ReadonlyMap<string, Rollout>;
  /** For inline agents. The catalog's own were held to them as they were loaded. */
  rules: readonly Rule[];
}

/** An agent whose files, as they are now, cannot be served. */
export interface HeldBack {
  faults: readonly Fault[];
  /** Those that its last good version was checked with, which may be older than the catalog's. */
  templates: Templates | undefined;
  /** Only its rollout has a fault. Its own files are served as they are, to all its sessions. */
  onlyRollout?: true;
}

export interface LoadOptions {
  /** The folder that is laid over the shipped catalog. */
  templates?: string;
  /** False skips `rules.yaml`, for commands that show what a catalog renders whether or not it is right. */
  rules?: boolean;
  /** Called only for an agent that has a budget. */
  createMeter: CreateMeter;
}

export type Outcome<T> = { value: T } | { faults: readonly Fault[] };

/** One part of a catalog that is read as a whole, with what reading it touched. */
export interface Unit<T> {
  footprint: Footprint;
  outcome: Outcome<T>;
}

export interface SharedWithRules extends Shared {
  check: CheckAgent | undefined;
}

export interface AgentUnit extends Unit<AgentFolder> {
  bound?: { to: Shared; outcome: Outcome<Agent> };
}

/** One reading, good or bad. The next reads again only the units whose files have changed. */
export interface Load {
  /** The operator's folder, or the shipped one if there is none. */
  root: string;
  shared: Unit<SharedWithRules>;
  /** The ids of all agents, and of those with a folder in the operator's catalog. */
  listing: Unit<{ all: string[]; own: string[] }>;
  agents: ReadonlyMap<string, AgentUnit>;
}

export function* loadCatalog(options: LoadOptions, previous?: Load): Work<Load> {
  const roots = rootsOf(options.templates);
  const root = options.templates ?? SHIPPED;
  const shared = yield* refresh(previous?.shared, root, function* (footprint) {
    const loaded = yield* loadShared(footprint, roots);
    // A touched file with the same text must not cost a check of every agent.
    const before = contentOf(previous?.shared.outcome);
    if (before?.templates.hash === loaded.templates.hash) return before;
    return {
      ...loaded,
      check: options.rules === false ? undefined : yield* createChecker(loaded, options.createMeter),
    };
  });
  const listing = yield* refresh(previous?.listing, root, function* (footprint) {
    yield;
    const all = subfolders(footprint, inEach(roots, "agents"));
    return { all, own: options.templates === undefined ? [] : subfolders(footprint, [join(root, "agents")]) };
  });

  const agents = new Map<string, AgentUnit>();
  const to = contentOf(shared.outcome);
  for (const id of contentOf(listing.outcome)?.all ?? []) {
    let unit: AgentUnit = yield* refresh(previous?.agents.get(id), join(root, "agents", id), (footprint) =>
      readAgentFolder(footprint, roots, id),
    );
    const folder = contentOf(unit.outcome);
    if (to && folder && unit.bound?.to !== to) unit = { ...unit, bound: { to, outcome: yield* tryAgent(folder, to) } };
    agents.set(id, unit);
  }
  return { root, shared, listing, agents };
}

/** Joins an agent's folder to the shared templates, and holds the result to the rules. */
export function tryAgent(folder: AgentFolder, shared: SharedWithRules): Work<Outcome<Agent>> {
  const { file, lineOf } = folder.settings;
  return attempt(file, function* () {
    const agent = yield* bindAgent(folder, shared);
    if (!shared.check) return agent;
    const warnings = yield* shared.check(agent, { file, line: lineOf("budget") });
    return { ...agent, warnings: [...agent.warnings, ...warnings] };
  });
}

function* refresh<U extends Unit<T>, T>(
  unit: U | undefined,
  folder: string,
  read: (footprint: Footprint) => Work<T>,
): Work<U | Unit<T>> {
  if (unit && !(yield* isStale(unit.footprint))) return unit;
  const footprint = createFootprint();
  return { footprint, outcome: yield* attempt(folder, () => read(footprint)) };
}

/** An error that names no file, such as a stack overflow in a parser, becomes a fault of `place` and of nothing else. */
function* attempt<T>(place: string, work: () => Work<T>): Work<Outcome<T>> {
  try {
    return { value: yield* work() };
  } catch (error) {
    if (error instanceof CatalogError) return { faults: error.faults };
    return { faults: [{ file: place, line: 1, message: `could not be loaded: ${error}` }] };
  }
}

export function contentOf<T>(outcome: Outcome<T> | undefined): T | undefined {
  return outcome && "value" in outcome ? outcome.value : undefined;
}

export function faultsIn(outcome: Outcome<unknown> | undefined): readonly Fault[] {
  return outcome && "faults" in outcome ? outcome.faults : [];
}

/** Undefined for a folder that was read, while the shared templates are too broken to try it with. */
export function agentOutcome(load: Load, { outcome, bound }: AgentUnit): Outcome<Agent> | undefined {
  if ("faults" in outcome) return outcome;
  return bound?.to === contentOf(load.shared.outcome) ? bound?.outcome : undefined;
}

export function footprintsOf(load: Load): Footprint[] {
  return [load.shared, load.listing, ...load.agents.values()].map((unit) => unit.footprint);
}
