/**
 * A computation that can pause. It yields wherever it would be fair to let other callers run, and whoever drives it
 * decides whether to. That keeps the clock and the event loop out of the engine.
 */
export type Work<T> = Generator<void, T, void>;

export function finish<T>(work: Work<T>): T {
  for (;;) {
    const step = work.next();
    if (step.done) return step.value;
  }
}
