/** Counts the commands of one connection, whose replies come in the order of sending. */
export interface Watchdog {
  sent(): void;
  settled(): void;
}

const TICK_MS = 10;
/** While the event loop is busy no reply can be read, so a late tick counts for no more than this. */
const LONGEST_TICK_MS = 30;

/** Calls `onOverdue` once a command has waited too long. One timer serves them all, and runs only while some wait. */
export function createWatchdog(patienceMs: number, onOverdue: () => void): Watchdog {
  let sent = 0;
  let settled = 0;
  let timer: NodeJS.Timeout | undefined;
  let lastTick = 0;
  /** How long the commands up to each count have waited, oldest first. */
  let batches: { upTo: number; waited: number }[] = [];

  function tick(): void {
    const now = performance.now();
    batches.push({ upTo: sent, waited: 0 });
    batches = batches.filter(({ upTo }) => upTo > settled);
    for (const batch of batches) batch.waited += Math.min(now - lastTick, LONGEST_TICK_MS);
    lastTick = now;

    const [oldest] = batches;
    if (oldest && oldest.waited < patienceMs) return;
    clearInterval(timer);
    timer = undefined;
    if (oldest) onOverdue();
  }

  return {
    sent() {
      sent++;
      if (timer) return;
      lastTick = performance.now();
      timer = setInterval(tick, TICK_MS);
    },
    settled() {
      settled++;
    },
  };
}
