/** Calls that race over two replicas, for a test's short run and the benchmarks' long one. */
import { setTimeout as sleep } from "node:timers/promises";
import { build, type Fleet, inParallel, operate } from "./fleet.ts";

/** Each key gets a first call on each replica at once, and the two ask for different modes. */
export async function raceFirstCalls({ replicas }: Fleet, keys: number) {
  const counts = { wins: [0, 0], degraded: 0, wrong: 0 };
  const modes = ["task", "minimal"];
  await inParallel(keys, 8, async (i) => {
    const order = i % 2 ? [0, 1] : [1, 0];
    const replies = await Promise.all(order.map((at) => build(replicas[at], `race-${i}`, { mode: modes[at] })));
    const told = replies.map(({ pinnedMode }) => pinnedMode);
    const stored = await operate(replicas[order[0]], "GET", `race-${i}`);
    // A machine so loaded that Redis stalls is having an outage, in which replicas cannot agree.
    if (replies.some(({ degraded }) => degraded)) counts.degraded++;
    else if (stored && told.every((mode) => mode === stored)) counts.wins[modes.indexOf(stored)]++;
    else counts.wrong++;
  });
  return counts;
}

/** One replica builds with much new text to count, while the other takes a PUT or a DELETE of the same key. */
export async function raceOperators({ replicas: [builder, operator] }: Fleet, rounds: number) {
  const counts = { overtaken: 0, undone: 0 };
  for (let i = 0; i < rounds; i++) {
    const key = `slow-${i}`;
    const isPut = i % 2 === 0;
    await build(builder, key, { mode: "task" });
    await operate(builder, "GET", key);
    const memory = Array.from({ length: 1500 }, (_, word) => `w${((i * 1500 + word) * 7919).toString(36)}`).join(" ");
    let finished = false;
    const slow = build(builder, key, { context: { memory } }).finally(() => {
      finished = true;
    });
    await sleep(5 + (i % 5) * 2);
    await (isPut ? operate(operator, "PUT", key, "minimal") : operate(operator, "DELETE", key));
    if (!finished) counts.overtaken++;
    await slow;
    // A build that reads the key after its release is a first call, and rightly pins the agent's own mode.
    const allowed = isPut ? ["minimal"] : [undefined, "full"];
    for (const replica of [builder, operator])
      if (!allowed.includes(await operate(replica, "GET", key))) counts.undone++;
  }
  return counts;
}
