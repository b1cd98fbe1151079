/** Sends usage reports in batches, off the path of a call. */
import type { UsageRequest } from "../contract/requests.ts";
import { isOutage, PromptgateClientError } from "./error.ts";

type Report = UsageRequest["reports"][number];

export interface Reporter {
  report(reply: { receipt: string }, usage: unknown): void;
  /** Sends all that waits. It never rejects. */
  flush(): Promise<void>;
}

const WAIT_MS = 200;
const PER_BATCH = 100;
/** In an outage, reports past this many are dropped. */
const MOST_WAITING = 10_000;

export function createReporter(
  send: (request: UsageRequest) => Promise<void>,
  listener?: (error: unknown) => void,
): Reporter {
  // On a promise of its own, so that a listener that throws cannot fail a call.
  const onError = (error: unknown): void =>
    void Promise.resolve(error)
      .then(listener)
      .catch(() => {});
  const waiting: Report[] = [];
  let timer: ReturnType<typeof setTimeout> | undefined;
  let sending = Promise.resolve();

  /** False if the service is out of reach. */
  async function sendBatch(reports: Report[]): Promise<boolean> {
    try {
      await send({ reports });
      return true;
    } catch (error) {
      onError(error);
      // A batch that timed out may have been counted, and must not be counted twice.
      if (error instanceof PromptgateClientError && error.code === "unreachable") waiting.unshift(...reports);
      if (isOutage(error)) return false;
      // One bad report refuses the whole batch, so the others go again.
      const named = (error as PromptgateClientError).issues?.map(({ path }) => /^reports\D(\d+)/.exec(path)?.[1]);
      const others = reports.filter((_, at) => !named?.includes(`${at}`));
      return others.length > 0 && others.length < reports.length ? sendBatch(others) : true;
    }
  }

  function flush(): Promise<void> {
    clearTimeout(timer);
    timer = undefined;
    sending = sending.then(async () => {
      while (waiting.length > 0) if (!(await sendBatch(waiting.splice(0, PER_BATCH)))) break;
    });
    return sending;
  }

  return {
    flush,
    report(reply, usage) {
      try {
        // A copy, since frameworks add later calls to the same object.
        const report: Report = JSON.parse(JSON.stringify({ receipt: reply.receipt, usage }));
        if (waiting.length < MOST_WAITING) waiting.push(report);
        timer ??= setTimeout(flush, WAIT_MS);
      } catch (error) {
        onError(error);
      }
    },
  };
}
