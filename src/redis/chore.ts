import { setTimeout as sleep } from "node:timers/promises";
import { tolerateFailure } from "./failure.ts";

/** Work with Redis that no build waits for. Runs never overlap, and one that Redis fails is left to the next. */
export interface Chore {
  /** Resolves after a run that began no earlier than this call: true unless Redis failed it. */
  run(): Promise<boolean>;
  /** Runs it one last time. There is no next run to leave it to, so a hiccup is waited out. */
  finish(): Promise<void>;
}

const FINISH_MS = 1000;

export function startChore(everyMs: number, work: () => Promise<void>): Chore {
  let current: Promise<unknown> = Promise.resolve();
  let next: Promise<boolean> | undefined;

  async function attempt(): Promise<boolean> {
    try {
      await work();
      return true;
    } catch (error) {
      tolerateFailure(error);
      return false;
    }
  }

  function run(): Promise<boolean> {
    next ??= current.then(() => {
      next = undefined;
      const outcome = attempt();
      current = outcome;
      return outcome;
    });
    return next;
  }

  const timer = setInterval(run, everyMs).unref();
  return {
    run,
    async finish() {
      clearInterval(timer);
      const deadline = performance.now() + FINISH_MS;
      while (!(await run()) && performance.now() < deadline) await sleep(50);
    },
  };
}
