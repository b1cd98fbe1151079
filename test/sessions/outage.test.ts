import { setTimeout as sleep } from "node:timers/promises";
import { expect, it, vi } from "vitest";
import { readKey } from "../../src/engine/session-key.ts";
import { RedisFailure } from "../../src/redis/failure.ts";
import { child, describeRedis, eventually, LIMITS, openReplica, pinned, reconnected, startRedis } from "./harness.ts";

type Replica = Awaited<ReturnType<typeof openReplica>>;

async function twoReplicas(args: string[] = []) {
  const server = await startRedis(args);
  const [a, b] = [await openReplica(server.url), await openReplica(server.url)];
  /** What Redis itself holds, as a replica with no memory would find it. */
  const stored = async (key: string) => {
    const core = await server.command("HGET", `promptgate:session:${key}`, "core");
    return core ? JSON.parse(core as string).pin.mode : undefined;
  };
  return { server, a, b, stored };
}

/** Fails one replica's commands from now on, to fix the order in which replicas come back. */
function cutOff({ redis }: Replica) {
  const spies = [vi.spyOn(redis, "send"), vi.spyOn(redis, "run")];
  for (const spy of spies) spy.mockRejectedValue(new RedisFailure("OFFLINE"));
  return () => {
    for (const spy of spies) spy.mockRestore();
  };
}

/** The next write to a session times out, and is carried out when the returned function is called. */
function delayNextWrite({ redis }: Replica) {
  const { run } = redis;
  let land: (() => Promise<unknown>) | undefined;
  vi.spyOn(redis, "run").mockImplementation((script, key, args) => {
    if (land || !script.source.includes("'TIME'")) return run(script, key, args);
    land = () => run(script, key, args);
    return Promise.reject(new RedisFailure("TIMEOUT"));
  });
  return () => (land as () => Promise<unknown>)();
}

describeRedis("while Redis is out of reach", () => {
  it("calls go on from memory, racing ones still agree, and an operator is refused", async () => {
    const { server, a } = await twoReplicas();
    await a.write("known", child("text"));
    await server.kill();

    expect(await a.use("known")).toMatchObject({ degraded: true, record: { saved: { prefix: { text: "text" } } } });
    const seen = await a.use("new");
    expect(await a.store.compareAndSet(readKey("new"), seen, pinned("task"), 1)).toBe("held");
    expect(await a.store.compareAndSet(readKey("new"), seen, pinned("full"), 1)).toBe("lost");
    const { get, pin, release, list } = a.sessions;
    for (const refused of [() => get("known"), () => pin("known", "none"), () => release("known"), () => list({})])
      await expect(refused()).rejects.toMatchObject({ code: "store-unavailable", status: 503 });
    expect([await a.modeOf("known"), await a.modeOf("new")]).toEqual(["task", "task"]);
  });

  it("a replica starts, and stores what it pinned once Redis is back", async () => {
    const { server, stored } = await twoReplicas();
    await server.kill();
    const late = await openReplica(server.url);
    expect(await late.write("k", pinned("minimal"))).toBe("held");
    await server.restart();
    await eventually(() => stored("k")).toBe("minimal");
    expect((await late.use("k")).degraded).toBeUndefined();
  });

  it("a replica's guess about a session that it never saw gives way to the pin in Redis", async () => {
    const { a, b, stored } = await twoReplicas();
    await a.write("k", pinned("task"));
    const restore = cutOff(b);
    await b.write("k", pinned("full"));
    restore();
    expect([await b.modeOf("k"), await stored("k")]).toEqual(["task", "task"]);
  });

  it("a guess gives way to a pin made later in Redis, and to a later release, but not to an earlier one", async () => {
    const { a, b } = await twoReplicas();
    await a.sessions.release("released before");
    await sleep(5);
    const restore = cutOff(b);
    const keys = ["pinned", "released after", "released before"];
    for (const key of keys) await b.write(key, pinned("minimal"));
    await a.write("pinned", pinned("task"));
    await a.sessions.release("released after");
    restore();
    expect(await Promise.all(keys.map(b.modeOf))).toEqual(["task", undefined, "minimal"]);
    expect(await Promise.all(keys.map(a.modeOf))).toEqual(["task", undefined, "minimal"]);
  });

  it("a held change to a known session reaches other replicas with no further call", async () => {
    const { a, b } = await twoReplicas();
    await a.write("k", pinned("task"));
    const restore = cutOff(a);
    await a.write("k", child("text"));
    restore();
    await eventually(async () => (await b.peek("k")).record?.limits?.plan).toBe(true);
  });

  it("a full Redis is still read, and a PUT that it refuses is a 503 that changes nothing", async () => {
    const { server, a, b, stored } = await twoReplicas();
    await a.write("k", pinned("task"));
    await server.command("CONFIG", "SET", "maxmemory", "1");
    expect(await b.modeOf("k")).toBe("task");
    await expect(b.sessions.pin("k", "none")).rejects.toMatchObject({ status: 503 });
    expect(await b.modeOf("k")).toBe("task");
    expect(await b.write("new", pinned("minimal"))).toBe("held");
    await server.command("CONFIG", "SET", "maxmemory", "0");
    await eventually(() => stored("new")).toBe("minimal");
  });
});

describeRedis("a write that timed out and lands later", () => {
  it.each([
    ["PUT", "minimal"],
    ["DELETE", undefined],
  ] as const)("does not undo a %s", async (_, mode) => {
    const { a, b, stored } = await twoReplicas();
    await a.store.close();
    const land = delayNextWrite(a);
    expect(await a.write("k", pinned("full"))).toBe("held");
    await (mode ? b.sessions.pin("k", mode) : b.sessions.release("k"));
    await land();
    expect([await a.modeOf("k"), await stored("k")]).toEqual([mode, mode]);
  });

  it("does not undo a PUT even when it is itself a DELETE", async () => {
    const { a, b, stored } = await twoReplicas();
    const land = delayNextWrite(a);
    await expect(a.sessions.release("k")).rejects.toMatchObject({ status: 503 });
    await b.sessions.pin("k", "task");
    await land();
    expect(await stored("k")).toBe("task");
  });
});

describeRedis("after Redis lost its data", () => {
  it.each(["restart", "FLUSHALL"])("pins come back with no call for them, manual ones too (%s)", async (how) => {
    const { server, a, b, stored } = await twoReplicas();
    const record = child("text");
    await a.write("child", record, 77);
    await a.sessions.pin("manual", "minimal");
    await (how === "restart" ? server.restart() : server.command(how));
    await eventually(async () => [await stored("child"), await stored("manual")]).toEqual(["task", "minimal"]);
    await reconnected(b);
    expect(await b.peek("child")).toMatchObject({ record, lastUsedAt: 77 });
    expect(await b.sessions.get("manual")).toMatchObject({ source: "manual" });
  });

  it("a PUT and a DELETE made since an old snapshot are made again", async () => {
    const { server, a, stored } = await twoReplicas();
    for (const key of ["put", "deleted"]) await a.write(key, pinned("full"));
    await server.command("SAVE");
    await a.sessions.pin("put", "task");
    await a.sessions.release("deleted");
    await a.store.close();
    await server.restart();
    await reconnected(a);
    expect([await stored("put"), await stored("deleted")]).toEqual(["full", "full"]);
    await a.store.close();
    expect([await stored("put"), await stored("deleted")]).toEqual(["task", undefined]);
  });

  it("a stale replica that is back first does not have the last word", async () => {
    const { server, a, b, stored } = await twoReplicas();
    for (const key of ["put", "deleted"]) await a.write(key, pinned("full"));
    const restoreA = cutOff(a);
    await b.sessions.pin("put", "task");
    await b.sessions.release("deleted");
    const restoreB = cutOff(b);
    await server.command("FLUSHALL");
    restoreA();
    await eventually(() => stored("deleted")).toBe("full");
    await a.write("put", { ...child("text"), pin: pinned("full").pin });
    restoreB();
    await eventually(async () => [await a.modeOf("put"), await a.modeOf("deleted")]).toEqual(["task", undefined]);
  });

  it("a pin released through a replica that has since gone stays released", async () => {
    const { server, a, b } = await twoReplicas();
    await a.write("k", pinned("task"));
    await b.sessions.release("k");
    b.redis.close();
    await eventually(() => a.store.usage().pins).toBe(0);
    await server.restart();
    await reconnected(a);
    expect(await a.modeOf("k")).toBeUndefined();
  });

  it("a release does not end a pin that was made after it", async () => {
    const { server, a, b } = await twoReplicas();
    await a.sessions.release("k");
    const restore = cutOff(a);
    await b.store.close();
    await server.command("FLUSHALL");
    await b.write("k", pinned("task"));
    restore();
    expect(await a.modeOf("k")).toBe("task");
  });

  it("an expired pin stays gone, and a restored one lives no longer than it would have", async () => {
    const server = await startRedis();
    const brief = await openReplica(server.url, { ...LIMITS, pinTtlSeconds: 0.2 });
    const lasting = await openReplica(server.url);
    await brief.write("expired", pinned("task"));
    await lasting.write("alive", pinned("task"));
    await sleep(400);
    await server.restart();
    await reconnected(brief, lasting);
    expect(await brief.modeOf("expired")).toBeUndefined();
    expect((await lasting.peek("alive")).record).toBeDefined();
    expect(await server.command("PTTL", "promptgate:session:alive")).toBeLessThan(3_599_700);
  });

  it("a session's pin replaces one made by a replica that never saw it, but not a new PUT", async () => {
    const { server, a, b } = await twoReplicas();
    for (const key of ["called", "put"]) await a.write(key, pinned("task"));
    const restore = cutOff(a);
    await server.command("FLUSHALL");
    await b.write("called", pinned("full"));
    await b.sessions.pin("put", "minimal");
    restore();
    await eventually(() => b.modeOf("called")).toBe("task");
    expect(await a.modeOf("put")).toBe("minimal");
  });

  it("no version comes twice, so a call from before cannot write", async () => {
    const { server, a, b } = await twoReplicas();
    await a.write("k", pinned("task"));
    await a.store.close();
    const seen = await a.use("k");
    await server.restart();
    await reconnected(a, b);
    await b.sessions.pin("k", "minimal");
    expect(await a.store.compareAndSet(readKey("k"), seen, pinned("full"), 1)).toBe("lost");
  });
});
