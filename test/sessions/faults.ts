/** Steady builds over two replicas while things break, for a test's short run and the benchmarks' long one. */
import { setTimeout as sleep } from "node:timers/promises";
import { type Launched, launchServer } from "../support/launch.ts";
import { build, type Fleet, inParallel, operate } from "./fleet.ts";

export interface Phase {
  name: string;
  builds: number;
  degraded: number;
  /** Those of the degraded whose session the fault should not have touched. */
  bystanders: number;
  failed: number;
  changed: number;
  slowestMs: number;
}

const CALLERS = 8;
const NEWCOMERS = 20;

export interface Load {
  sessions: number;
  phaseMs: number;
  /** How long each caller pauses between builds. */
  restMs?: number;
}

export interface Stage {
  /** Starts a phase. `touches` says which sessions its fault may degrade. */
  begin(name: string, touches?: (key: string) => boolean): void;
  /** A phase in which new sessions begin between `start` and `end`. */
  outage(name: string, start: () => unknown, end: () => unknown, touches?: (key: string) => boolean): Promise<void>;
  restartReplicas(): Promise<void>;
}

export function buildThroughFaults(fleet: Fleet, load: Load): Promise<Phase[]> {
  const { redis } = fleet;
  return buildWhile(fleet, load, async ({ outage, restartReplicas }) => {
    await outage("Redis frozen, then thawed", redis.freeze, redis.thaw);
    await outage("Redis killed, then started empty", redis.kill, redis.restart);
    await outage("Redis frozen, then started empty", redis.freeze, redis.restart);
    await restartReplicas();
  });
}

/** Every session is pinned below the agent's own mode, so one whose pin is lost shows as changed. */
export async function buildWhile(
  fleet: Fleet<{ url: string }>,
  { sessions, phaseMs, restMs = 0 }: Load,
  faults: (stage: Stage) => Promise<void>,
): Promise<Phase[]> {
  const { redis, replicas } = fleet;
  const pins: { key: string; mode: string }[] = [];
  const phases: Phase[] = [];
  let ready = [...replicas];
  let running = true;
  let isTouched = (_: string) => true;

  async function call(replica: Launched, { key, mode }: (typeof pins)[number], more = {}) {
    const began = performance.now();
    const reply = await build(replica, key, more).catch(() => undefined);
    // A call counts where it ends, since a fault also meets the calls that are under way.
    const phase = phases.at(-1) as Phase;
    phase.slowestMs = Math.max(phase.slowestMs, performance.now() - began);
    phase.builds++;
    if (!reply) phase.failed++;
    else if (reply.mode !== mode) phase.changed++;
    if (reply?.degraded) phase.degraded++;
    if (reply?.degraded && !isTouched(key)) phase.bystanders++;
  }

  async function followReadiness() {
    const isReady = async ({ url }: Launched) => (await (await fetch(`${url}/readyz`)).text()).includes('"ok"');
    while (running) {
      const probed = [...replicas];
      const answers = await Promise.all(probed.map((replica) => isReady(replica).catch(() => false)));
      ready = probed.filter((_, i) => answers[i]);
      await sleep(100);
    }
  }

  let turn = 0;
  async function keepCalling() {
    while (running) {
      const at = turn++;
      const pin = pins[(at >> 1) % pins.length];
      // One call in five changes the session's record, so that writes meet the faults too.
      await call(ready[at % ready.length], pin, at % 5 ? {} : { context: { memory: `note ${at % 3}` } });
      if (restMs > 0 || ready.length === 0) await sleep(restMs || 10);
    }
  }

  function begin(name: string, touches = (_: string) => true) {
    isTouched = touches;
    phases.push({ name, builds: 0, degraded: 0, bystanders: 0, failed: 0, changed: 0, slowestMs: 0 });
  }

  /** A replica can only remember a session that it has seen. */
  const showBothReplicas = (some = pins) =>
    inParallel(some.length, CALLERS, async (i) => {
      for (const replica of replicas) await operate(replica, "GET", some[i].key);
    });

  async function outage(name: string, start: () => unknown, end: () => unknown, touches?: (key: string) => boolean) {
    begin(name, touches);
    await start();
    const newcomers = Array.from({ length: NEWCOMERS }, (_, i) => ({ key: `new-${phases.length}-${i}`, mode: "task" }));
    for (const pin of newcomers) await call(replicas[0], pin, { mode: pin.mode });
    await sleep(phaseMs);
    await end();
    await showBothReplicas(newcomers);
    pins.push(...newcomers);
    await sleep(phaseMs);
  }

  async function restartReplicas() {
    begin("Rolling restart of both replicas");
    for (const index of [0, 1]) {
      const code = await fleet.replace(index);
      if (code !== 0) throw new Error(`A replica exited with ${code} on SIGTERM.`);
      for (let tries = 0; tries < 1000 && !ready.includes(replicas[index]); tries++) await sleep(20);
    }
  }

  await inParallel(sessions, CALLERS, async (i) => {
    const pin = { key: `live-${i}`, mode: i % 2 ? "task" : "minimal" };
    if (i % 5 === 0) await operate(replicas[0], "PUT", pin.key, pin.mode);
    else await build(replicas[0], pin.key, { mode: pin.mode });
    pins.push(pin);
  });
  await showBothReplicas();

  begin("Nothing wrong");
  const load = Promise.all([followReadiness(), ...Array.from({ length: CALLERS }, keepCalling)]);
  try {
    await sleep(phaseMs);
    await faults({ begin, outage, restartReplicas });
  } finally {
    running = false;
    await load;
  }
  // A replica that remembers nothing shows what Redis itself holds.
  await using fresh = await launchServer(["--redis", redis.url]);
  begin("Each session on a new replica, and on both old ones");
  await inParallel(pins.length, CALLERS, async (i) => {
    for (const replica of [fresh, ...replicas]) await call(replica, pins[i]);
  });
  return phases;
}
