import { setImmediate as nextTurn } from "node:timers/promises";
import type { Work } from "../engine/work.ts";

const SLICE_MS = 3;

/** Three turns of the event loop, in which other calls are read, are built, and have their replies sent. */
export function letOthersIn<T>(value?: T): Promise<T | undefined> {
  return nextTurn()
    .then(() => nextTurn())
    .then(() => nextTurn(value));
}

/** Runs work in short slices, with other callers between them. Work that ends within its first slice makes no promise. */
export function pace<T>(work: Work<T>): T | Promise<T> {
  let deadline: number | undefined;
  for (;;) {
    const step = work.next();
    if (step.done) return step.value;
    const now = performance.now();
    deadline ??= now + SLICE_MS;
    if (now > deadline) return letOthersIn().then(() => pace(work));
  }
}
