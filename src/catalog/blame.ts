/** Says whose each fault is: one agent's, which is then held back alone, or the shared templates'. */
import type { Agent } from "../engine/agent.ts";
import type { Fault } from "./fault.ts";
import { agentOutcome, contentOf, faultsIn, type Load } from "./load.ts";
import { danglingRules } from "./rules/check.ts";

export interface Blame {
  /** Any of these refuses the whole catalog. */
  shared: Fault[];
  byAgent: Map<string, Fault[]>;
}

/** Faults that only a comparison with another reading shows. An agent's take the place of what was found in its files. */
export type Suspicions = Blame;

/**
 * Some faults of the shared templates show only when an agent is rendered. Such a fault is known by who has it: a
 * shipped agent that the operator has not touched, or several agents while none at all is sound.
 */
export function blame(load: Load, suspicions: Suspicions): Blame {
  const own = new Set(contentOf(load.listing.outcome)?.own);
  const sound = new Map<string, Agent>();
  const found = new Map<string, readonly Fault[]>();
  for (const [id, unit] of load.agents) {
    if (suspicions.byAgent.has(id)) continue;
    const outcome = agentOutcome(load, unit);
    const agent = contentOf(outcome);
    if (agent) sound.set(id, agent);
    else found.set(id, faultsIn(outcome));
  }
  const holders = new Map<string, Set<string>>();
  for (const [id, faults] of found) for (const it of faults) holders.getOrInsert(causeOf(it), new Set()).add(id);
  const isShared = (fault: Fault): boolean => {
    const ids = holders.get(causeOf(fault));
    return ids !== undefined && (!ids.isSubsetOf(own) || (ids.size > 1 && sound.size === 0));
  };

  const byAgent = new Map<string, Fault[]>();
  for (const [agent, faults] of [...found, ...suspicions.byAgent]) {
    const its = oncePerCause(faults.filter((it) => !isShared(it)));
    if (its.length > 0)
      byAgent.set(
        agent,
        its.map((it) => ({ ...it, agent })),
      );
  }
  const shared = [load.shared, load.listing].flatMap(({ outcome }) => faultsIn(outcome));
  const templates = contentOf(load.shared.outcome);
  if (shared.length === 0 && templates?.check)
    shared.push(...danglingRules(templates, new Set([...load.agents.keys(), ...byAgent.keys()]), sound));
  shared.push(...[...found.values()].flat().filter(isShared));
  return { shared: oncePerCause(suspicions.shared.length > 0 ? suspicions.shared : shared), byAgent };
}

export function noSuspicions(): Suspicions {
  return { shared: [], byAgent: new Map() };
}

export function allFaults({ shared, byAgent }: Blame): Fault[] {
  return [...shared, ...[...byAgent.values()].flat()];
}

function causeOf({ file, line, message }: Fault): string {
  return `${file}:${line}: ${message}`;
}

/** A fault in a shared section shows in every agent, and one in a partial in every section. The first is enough. */
function oncePerCause(faults: readonly Fault[]): Fault[] {
  const byCause = new Map<string, Fault>();
  for (const fault of faults) {
    const { file, line, message, example } = fault;
    byCause.getOrInsert(causeOf(fault), { file, line, message: example ? `${message} (${example})` : message });
  }
  return [...byCause.values()];
}
