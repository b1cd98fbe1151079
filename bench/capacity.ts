/** What each kind of build asks of Redis, and from that how many builds a second would keep its busiest core full. */
import { setTimeout as sleep } from "node:timers/promises";
import { createClient } from "redis";
import { createPromptgate } from "../src/service/index.ts";
import { type LaunchedRedis, launchRedis } from "../test/support/redis.ts";
import { launchCluster } from "../test/support/redis-sets.ts";
import { MODEL, TOOLS } from "./support/fixtures.ts";
import { table } from "./support/report.ts";

const SESSIONS = 3000;
/** Long enough for a replica's upkeep to send what the builds left for it. */
const UPKEEP_MS = 300;

interface Kind {
  name: string;
  /** Seconds on the service's clock between one round over the sessions and the next. */
  pause: number;
  fields(session: number, round: number): object;
  maxPins?: number;
}

const chat = (session: number | string): string => `agent:assistant:slack:direct:${session}`;
const newChat = (session: number, round: number): object => ({ sessionKey: chat(`${round}-${session}`) });

const KINDS: Kind[] = [
  { name: "Unchanged, within 5 s of the last", pause: 0, fields: () => ({}) },
  { name: "Unchanged, later than that", pause: 60, fields: () => ({}) },
  { name: "Changed", pause: 60, fields: (_, round) => ({ context: { memory: `Note ${round}.` } }) },
  { name: "A first call", pause: 60, fields: newChat },
  { name: "A first call that evicts a pin", pause: 60, fields: newChat, maxPins: SESSIONS },
  {
    name: "A child's first call",
    pause: 60,
    fields: (session, round) => ({
      sessionKey: `subagent:${round}-${session}`,
      role: "general",
      parent: chat(session),
    }),
  },
];

/** Microseconds that the thread which runs commands has used. */
async function cpuOf(node: LaunchedRedis): Promise<number> {
  const times = String(await node.command("INFO", "cpu")).matchAll(/^used_cpu_(?:sys|user)_main_thread:([\d.]+)/gm);
  return times.reduce((sum, [, seconds]) => sum + Number(seconds) * 1e6, 0);
}

/** Commands that clients sent during `work`, without those that scripts call. */
async function countCommands(nodes: LaunchedRedis[], work: () => Promise<void>): Promise<number> {
  const monitors = await Promise.all(nodes.map(({ url }) => createClient({ url, RESP: 2 }).connect()));
  let count = 0;
  const onCommand = (line: string): void => {
    if (!/^\S+ \[\d+ lua\]/.test(line)) count++;
  };
  for (const monitor of monitors) await monitor.monitor(onCommand);
  await work();
  for (const monitor of monitors) monitor.destroy();
  return count;
}

/** One call at a time, so that Redis gains nothing from reading several commands at once. */
async function measure(url: string, nodes: LaunchedRedis[], { pause, fields, maxPins }: Kind) {
  await Promise.all(nodes.map((node) => node.command("FLUSHALL")));
  let now = Date.now();
  const gate = await createPromptgate({ redis: url, rules: false, maxPins, clock: () => now });
  async function buildAll(round: number): Promise<void> {
    now += pause * 1000;
    for (let session = 0; session < SESSIONS; session++) {
      const more = round > 0 ? fields(session, round) : {};
      await gate.build({ agent: "assistant", sessionKey: chat(session), model: MODEL, tools: TOOLS, ...more });
    }
    await sleep(UPKEEP_MS);
  }
  try {
    await buildAll(0);
    const before = await Promise.all(nodes.map(cpuOf));
    await buildAll(1);
    const cpu = (await Promise.all(nodes.map(cpuOf))).map((after, i) => (after - (before[i] as number)) / SESSIONS);
    return { cpu, commands: (await countCommands(nodes, () => buildAll(2))) / SESSIONS };
  } finally {
    await gate.close();
  }
}

async function report(title: string, url: string, nodes: LaunchedRedis[]): Promise<void> {
  const row = table(
    title,
    "Build",
    "Commands",
    "Redis CPU, µs",
    "Busiest shard's share",
    "Builds a second at a full core",
  );
  for (const kind of KINDS) {
    const { cpu, commands } = await measure(url, nodes, kind);
    const [total, busiest] = [cpu.reduce((sum, used) => sum + used), Math.max(...cpu)];
    row(kind.name, commands, total, busiest / total, 1e6 / busiest);
  }
}

export async function capacity(): Promise<void> {
  await using server = await launchRedis();
  await report("One Redis", server.url, [server]);
  await using cluster = await launchCluster();
  await report("A cluster of three primaries", cluster.url, cluster.primaries);
}
