import { afterAll, beforeAll, beforeEach, describe, expect, onTestFinished, vi } from "vitest";
import type { Mode } from "../../src/contract/codes.ts";
import { readKey } from "../../src/engine/session-key.ts";
import { type ConnectOptions, connectRedis } from "../../src/redis/connection.ts";
import { createSessions } from "../../src/sessions/operator.ts";
import { createRedisStore } from "../../src/sessions/redis/store.ts";
import { NO_RECORD, type SessionRecord, type SessionStore, type StoreLimits } from "../../src/sessions/store.ts";
import { launchRedis, REDIS_SERVER } from "../support/redis.ts";
import { type LaunchedCluster, launchCluster, launchSentinels } from "../support/redis-sets.ts";

const skip = !REDIS_SERVER && process.env.CI !== "true";
if (skip) console.warn("Skipping the Redis tests: neither redis-server nor valkey-server is on PATH.");
export const describeRedis = describe.skipIf(skip);

export const LIMITS: StoreLimits = { maxPins: 1000, pinTtlSeconds: 3600 };

export async function startRedis(args: string[] = []) {
  const server = await launchRedis(args);
  onTestFinished(server.stop);
  return server;
}

export async function startCluster(...options: Parameters<typeof launchCluster>) {
  const cluster = await launchCluster(...options);
  onTestFinished(cluster.stop);
  return cluster;
}

export async function startSentinels(...options: Parameters<typeof launchSentinels>) {
  const set = await launchSentinels(...options);
  onTestFinished(set.stop);
  return set;
}

/** A cluster takes two seconds to form, so the tests of one `describe` share it. Each finds it empty. */
export function sharedCluster(): LaunchedCluster {
  const cluster = {} as LaunchedCluster;
  beforeAll(async () => void Object.assign(cluster, await launchCluster()));
  beforeEach(async () => void (await Promise.all(cluster.primaries.map((node) => node.command("FLUSHALL")))));
  afterAll(() => cluster.stop());
  return cluster;
}

/** Patient by default, so that a loaded machine is not taken for an outage. */
export async function connect(url: string, options: ConnectOptions = {}) {
  const redis = await connectRedis(url, { patienceMs: 30_000, ...options });
  onTestFinished(redis.close);
  return redis;
}

/** One replica's store, with what a call and an operator do to it. */
export async function openReplica(url: string, limits = LIMITS, options: ConnectOptions = {}) {
  const redis = await connect(url, options);
  const store = createRedisStore(redis, limits);
  onTestFinished(store.close);
  return { redis, ...drive(store) };
}

export function drive(store: SessionStore) {
  const use = (key: string, now = Date.now()) => store.use(readKey(key), now);
  return {
    store,
    sessions: createSessions(store, Date.now),
    use,
    peek: (key: string) => store.peek(readKey(key)),
    modeOf: async (key: string) => (await use(key)).record?.pin?.mode,
    write: async (key: string, record: SessionRecord, now = Date.now()) =>
      store.compareAndSet(readKey(key), await use(key, now), record, now),
  };
}

export function pinned(mode: Mode, agent = "assistant"): SessionRecord {
  return { ...NO_RECORD, pin: { mode, source: "override", agent, runKind: "chat", pinnedAt: Date.now() } };
}

/** A record with every part. */
export function child(text: string): SessionRecord {
  const layer = {
    text,
    hash: "h",
    parts: [{ id: "role", reason: "included" as const, start: 0, end: text.length }],
    warnings: [{ code: "file-unused" as const, message: "unused" }],
    count: { tokens: 3, exact: true },
  };
  return {
    ...pinned("task"),
    last: {
      templates: "t",
      agent: "a",
      mode: "task",
      variant: "claude",
      tools: "tools-id",
      restrictions: "r",
      budget: " ",
      context: "c",
      prefixHash: "p",
      sessionHash: "s",
      toolsHash: "h",
    },
    limits: { plan: true, unattended: false, toolsId: "tools-id" },
    changes: [{ at: 5, mode: "task", source: "pin", model: null, cacheKey: "k", tokens: 9, changed: ["tools"] }],
    tools: ["grep", "read"],
    saved: { signature: "sig", prefix: layer, session: { ...layer, text: "", parts: [], count: undefined } },
  };
}

export function eventually<T>(read: () => Promise<T> | T) {
  return expect.poll(read, { timeout: 30_000, interval: 50 });
}

export function reconnected(...replicas: { redis: { send(command: string[]): Promise<unknown> } }[]) {
  return vi.waitFor(() => Promise.all(replicas.map(({ redis }) => redis.send(["PING"]))), 30_000);
}
