/** The `rollouts` of `/stats`. Both sides count only the calls made during the rollout, so that they can be compared. */
import type { RolloutSide, RolloutStats } from "../contract/stats.ts";
import type { Rollout } from "../engine/rollout.ts";
import { byCodePoint } from "../engine/text.ts";
import { type Account, sumOf } from "./accounts.ts";
import { billFiguresOf } from "./bill.ts";

export function rolloutsOf(accounts: readonly Account[], current: ReadonlyMap<string, Rollout>): RolloutStats[] {
  const byAgent = Map.groupBy(accounts, ({ agent }) => agent);
  return [...byAgent.keys()].sort(byCodePoint).flatMap((agent) => {
    const own = byAgent.get(agent) ?? [];
    const now = current.get(agent);
    const targets = new Set(own.flatMap(({ rollout }) => rollout?.to ?? []));
    return [...targets].sort(byCodePoint).map((to) => {
      const side = (moved: boolean): RolloutSide =>
        figuresOf(own.filter(({ rollout }) => rollout?.to === to && rollout.moved === moved));
      return { agent, to, share: now?.to === to ? now.share : null, stayed: side(false), moved: side(true) };
    });
  });
}

function figuresOf(accounts: readonly Account[]): RolloutSide {
  const { sums, estimated } = sumOf(accounts);
  const { builds, tokens } = sums;
  return {
    builds,
    tokens: { total: tokens, mean: builds === 0 ? 0 : tokens / builds },
    bill: billFiguresOf(accounts),
    estimatedDollars: estimated && { ...estimated },
  };
}
