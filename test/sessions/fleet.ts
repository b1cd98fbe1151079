/** Two real replicas on one Redis. The benchmarks use this too, so it knows nothing of the test runner. */
import { setTimeout as sleep } from "node:timers/promises";
import type { BuildReply } from "../../src/contract/replies.ts";
import { type Launched, launchServer, postJson } from "../support/launch.ts";
import { type LaunchedRedis, launchRedis } from "../support/redis.ts";

export interface Fleet<Store = LaunchedRedis> {
  redis: Store;
  replicas: Launched[];
  /** Ends a replica with SIGTERM, starts another in its place, and gives the exit code. */
  replace(index: number): Promise<number | null>;
}

export async function withFleet<T>(work: (fleet: Fleet) => Promise<T>): Promise<T> {
  return withFleetOn(await launchRedis(), work);
}

/** It stops `redis` at the end. */
export async function withFleetOn<Store extends Pick<LaunchedRedis, "url" | "stop">, T>(
  redis: Store,
  work: (fleet: Fleet<Store>) => Promise<T>,
): Promise<T> {
  const replicas: Launched[] = [];
  const start = () => launchServer(["--redis", redis.url]);
  async function replace(index: number) {
    const code = await replicas[index].stop("SIGTERM");
    replicas[index] = await start();
    return code;
  }
  try {
    replicas.push(await start());
    replicas.push(await start());
    return await work({ redis, replicas, replace });
  } finally {
    await Promise.all([redis.stop(), ...replicas.map((replica) => replica.stop())]);
  }
}

export async function build({ url }: Launched, sessionKey: string, more: object = {}) {
  const response = await postJson(`${url}/build`, { agent: "assistant", sessionKey, ...more });
  if (!response.ok) throw new Error(`/build gave ${response.status}: ${await response.text()}`);
  const reply = (await response.json()) as BuildReply;
  return { ...reply, degraded: reply.warnings.some(({ code }) => code === "store-degraded") };
}

/** An operator's call, made again while it is a 503. Gives the session's mode, if the reply has one. */
export async function operate({ url }: Launched, method: string, key: string, mode?: string) {
  const body = mode ? { headers: { "content-type": "application/json" }, body: JSON.stringify({ mode }) } : {};
  for (let tries = 0; tries < 600; tries++) {
    const response = await fetch(`${url}/sessions/${key}`, { method, ...body });
    const text = await response.text();
    if (response.ok || response.status === 404) return (text ? JSON.parse(text).mode : undefined) as string | undefined;
    if (response.status !== 503) throw new Error(`${method} gave ${response.status}: ${text}`);
    await sleep(50);
  }
  throw new Error(`${method} was still a 503 after 30 s`);
}

export async function inParallel(count: number, width: number, job: (index: number) => Promise<unknown>) {
  let next = 0;
  const worker = async () => {
    while (next < count) await job(next++);
  };
  await Promise.all(Array.from({ length: width }, worker));
}
