/** The `bill` of `/stats`. */
import { MISS_CAUSES, RUN_KINDS } from "../contract/codes.ts";
import type { Bill, BillFigures } from "../contract/stats.ts";
import { forEachMode } from "../engine/modes.ts";
import { type Account, sumOf } from "./accounts.ts";
import { adviceFor } from "./advice.ts";

export const NO_MODEL = "(none)";

export function billOf(accounts: readonly Account[]): Bill {
  const where = (test: (account: Account) => boolean): BillFigures => billFiguresOf(accounts.filter(test));
  const byModel = Map.groupBy(accounts, ({ model }) => model ?? NO_MODEL);
  return {
    ...billFiguresOf(accounts),
    modes: forEachMode((mode) => where((account) => account.mode === mode)),
    runKinds: tableOf(RUN_KINDS, (kind) => where((account) => account.runKind === kind)),
    models: tableOf([...byModel.keys()].sort(), (model) => billFiguresOf(byModel.get(model) ?? [])),
    advice: adviceFor(accounts),
  };
}

export function billFiguresOf(accounts: readonly Account[]): BillFigures {
  const { sums, misses } = sumOf(accounts);
  const { calls, plain, read, written, dollars } = sums;
  const unpriced = accounts.filter((it) => it.sums.unpricedCalls + it.sums.unpricedBuilds > 0);
  const models = [...new Set(unpriced.map(({ model }) => model ?? NO_MODEL))].sort();
  return {
    reported: { calls, tokens: { plain, read, written }, dollars },
    misses: tableOf(MISS_CAUSES, (cause) => misses[cause] ?? { calls: 0, tokens: 0, dollars: 0 }),
    withOnePrompt: { dollars: sums.withOnePrompt },
    unpriced: { calls: sums.unpricedCalls, builds: sums.unpricedBuilds, models },
  };
}

export function tableOf<K extends string, V>(keys: readonly K[], valueFor: (key: K) => V): Record<K, V> {
  return Object.fromEntries(keys.map((key) => [key, valueFor(key)])) as Record<K, V>;
}
