/** Adding one ledger to another. */
import { CHANGE_CAUSES } from "../contract/codes.ts";
import { type Account, accountOf, addAccount, addEstimates, OTHER } from "./accounts.ts";
import {
  type AgentTraffic,
  addPrefix,
  createLedger,
  type Ledger,
  nameIn,
  type PrefixTraffic,
  prefixId,
  staysWarm,
  tallyOf,
  trafficOf,
} from "./ledger.ts";

/** A ledger's counts as plain lists, to store or to add to another. */
export interface Entries {
  agents: [id: string, AgentTraffic][];
  prefixes: PrefixTraffic[];
  accounts: Account[];
}

export function entriesOf({ agents, prefixes, accounts }: Ledger): Entries {
  const used = (traffic: AgentTraffic): AgentTraffic => ({
    ...traffic,
    tallies: traffic.tallies.filter(({ builds }) => builds > 0),
  });
  return {
    agents: [...agents].map(([id, traffic]) => [id, used(traffic)]),
    prefixes: [...prefixes.values()],
    accounts: [...accounts.values()],
  };
}

export function sumOf(since: number, counts: Entries[]): Ledger {
  const ledger = createLedger(since);
  for (const entries of counts) addEntries(ledger, entries);
  return ledger;
}

export function addEntries(ledger: Ledger, { agents, prefixes, accounts }: Entries): void {
  for (const [id, { tallies, changes }] of agents) {
    const onlyInline = tallies.every(({ inline }) => inline);
    const traffic = trafficOf(ledger, nameIn(ledger, id, onlyInline));
    for (const more of tallies) {
      const tally = tallyOf(traffic, more);
      for (const field of ["builds", "memoHits", "tokens", "tokensSaved", "sessionTokensSaved"] as const)
        tally[field] += more[field];
      tally.maxTokens = Math.max(tally.maxTokens, more.maxTokens);
    }
    for (const cause of CHANGE_CAUSES) {
      if (changes[cause]) traffic.changes[cause] = (traffic.changes[cause] ?? 0) + changes[cause];
    }
  }
  for (const more of accounts)
    addAccount(accountOf(ledger.accounts, nameIn(ledger, more.agent, more.inline), more), more);
  for (const more of prefixes) {
    const agent = ledger.agents.has(more.agent) ? more.agent : OTHER;
    const id = prefixId(more.key, more, agent);
    const prefix = ledger.prefixes.get(id);
    if (!prefix) {
      addPrefix(ledger, id, { ...more, agent });
      continue;
    }
    // Each side took its own first build for cold. Unless a cache's lifetime lies between them, one of the two was not.
    const overlap = staysWarm(more, more.firstAt - prefix.lastAt) && staysWarm(more, prefix.firstAt - more.lastAt);
    if (more.lastAt >= prefix.lastAt) prefix.terms = more.terms;
    if (more.dollars) prefix.dollars = addEstimates(prefix.dollars, more.dollars);
    prefix.warm += more.warm + Number(overlap);
    for (const field of ["builds", "withSession", "warmWithSession"] as const) prefix[field] += more[field];
    prefix.firstAt = Math.min(prefix.firstAt, more.firstAt);
    prefix.lastAt = Math.max(prefix.lastAt, more.lastAt);
  }
}
