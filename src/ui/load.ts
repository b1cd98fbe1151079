import { useEffect, useLayoutEffect, useMemo, useState } from "preact/hooks";
import { isOutage } from "../client/error.ts";

export interface Load<T> {
  /** The last that loaded. It stays while the next one loads, so that the page does not flash. */
  value: T | undefined;
  /** Why the latest load failed. */
  error: Error | undefined;
  loading: boolean;
  reload(): void;
}

const REPEAT_MS = 2000;

/**
 * Runs `task` whenever `inputs` change. A slow answer to earlier inputs is dropped. It runs again every two seconds while
 * the service is down, and all the time if it is `live`.
 */
export function useLoad<T>(
  task: (dropped: AbortSignal) => Promise<T>,
  inputs: readonly unknown[],
  { live = false } = {},
): Load<T> {
  const [reloads, setReloads] = useState(0);
  const [last, setLast] = useState<{ attempt?: symbol; value?: T; error?: Error }>({});
  const attempt = useMemo(() => Symbol(), [...inputs, reloads]);

  useLayoutEffect(() => {
    const run = new AbortController();
    task(run.signal).then(
      (value) => run.signal.aborted || setLast({ attempt, value }),
      (error: Error) => run.signal.aborted || setLast(({ value }) => ({ attempt, value, error })),
    );
    return () => run.abort();
  }, [attempt]);

  const reload = (): void => setReloads((count) => count + 1);
  const loading = last.attempt !== attempt;
  const repeats = !loading && (live || isOutage(last.error));
  useEffect(() => {
    if (!repeats) return undefined;
    const timer = setInterval(() => document.hidden || reload(), REPEAT_MS);
    return () => clearInterval(timer);
  }, [repeats]);

  return { value: last.value, error: last.error, loading, reload };
}
