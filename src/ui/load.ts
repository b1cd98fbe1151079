import { useLayoutEffect, useMemo, useState } from "preact/hooks";

export interface Load<T> {
  /** The last that loaded. It stays while the next one loads, so that the page does not flash. */
  value: T | undefined;
  /** Why the latest load failed. */
  error: Error | undefined;
  loading: boolean;
  reload(): void;
}

/** Runs `task` whenever `inputs` change. A slow answer to earlier inputs is dropped. */
export function useLoad<T>(task: () => Promise<T>, inputs: readonly unknown[]): Load<T> {
  const [reloads, setReloads] = useState(0);
  const [last, setLast] = useState<{ attempt?: symbol; value?: T; error?: Error }>({});
  const attempt = useMemo(() => Symbol(), [...inputs, reloads]);

  useLayoutEffect(() => {
    let wanted = true;
    task().then(
      (value) => wanted && setLast({ attempt, value }),
      (error: Error) => wanted && setLast(({ value }) => ({ attempt, value, error })),
    );
    return () => {
      wanted = false;
    };
  }, [attempt]);

  const reload = (): void => setReloads((count) => count + 1);
  return { value: last.value, error: last.error, loading: last.attempt !== attempt, reload };
}
