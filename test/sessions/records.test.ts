import { expect, it, vi } from "vitest";
import { freePort } from "../support/redis.ts";
import { child, describeRedis, eventually, openReplica, pinned, startRedis } from "./harness.ts";

const HASH = "promptgate:session:k";

describeRedis("records in Redis", () => {
  it("cost a warm use one plain command, and no parsing", async () => {
    const { url } = await startRedis();
    const { redis, write, use } = await openReplica(url, { maxPins: 10, pinTtlSeconds: 3600 });
    vi.useFakeTimers({ toFake: ["performance"] });
    await write("k", child("text"), 1);
    const [send, run, parse] = [vi.spyOn(redis, "send"), vi.spyOn(redis, "run"), vi.spyOn(JSON, "parse")];
    try {
      expect((await use("k", 2)).record?.saved?.prefix.text).toBe("text");
      expect(send.mock.calls.flat().filter((command) => command[1] === HASH)).toEqual([["HGET", HASH, "head"]]);
      expect(run.mock.calls.filter(([, key]) => key === HASH)).toHaveLength(0);

      expect((await use("k", 60_000)).record?.saved?.prefix.text).toBe("text");
      expect(run.mock.calls.filter(([, key]) => key === HASH)).toHaveLength(1);
      expect(parse.mock.calls.filter(([text]) => text.includes("pinnedAt"))).toEqual([]);
    } finally {
      vi.useRealTimers();
      vi.restoreAllMocks();
    }
  });

  it("are neither read nor written over when their format is unknown", async () => {
    const server = await startRedis();
    await (await openReplica(server.url)).write("k", pinned("task"));
    await server.command("HSET", HASH, "format", "2");
    const fields = () => server.command("HMGET", HASH, "format", "head", "used", "core", "bulk");
    const before = await fields();

    const { use, write, modeOf, sessions, store } = await openReplica(server.url);
    expect(await use("k")).toMatchObject({ record: undefined, degraded: true });
    expect(await write("k", pinned("full"))).toBe("held");
    expect(await modeOf("k")).toBe("full");
    await expect(sessions.pin("k", "none")).rejects.toMatchObject({ status: 503 });
    expect((await sessions.list({})).sessions).toEqual([]);
    await store.close();
    expect(await fields()).toEqual(before);
  });

  const unknownMode = JSON.stringify({ ...pinned("task"), pin: { ...pinned("task").pin, mode: "huge" } });
  const endOfTime = JSON.stringify({ ...pinned("task"), pin: { ...pinned("task").pin, pinnedAt: 1e300 } });
  it.each([
    ["cut short", ["HSET", HASH, "core", '{"pin":{"mo']],
    ["of an unknown mode", ["HSET", HASH, "core", unknownMode]],
    ["pinned at no date", ["HSET", HASH, "core", endOfTime]],
    ["without a core", ["HDEL", HASH, "core"]],
    ["with a broken head", ["HSET", HASH, "head", "what"]],
    ["without a format", ["HDEL", HASH, "format"]],
    ["of another type", ["SET", HASH, "text"]],
  ])("count as absent, and are replaced, when %s", async (_, damage) => {
    const server = await startRedis();
    const writer = await openReplica(server.url);
    await writer.write("k", pinned("task"));
    await writer.store.close();
    await server.command(...damage);

    const { sessions, write } = await openReplica(server.url);
    await expect(sessions.get("k")).rejects.toMatchObject({ status: 404 });
    expect((await sessions.list({})).sessions).toEqual([]);
    expect(await write("k", pinned("full"))).toBe("stored");
    expect(await sessions.get("k")).toMatchObject({ mode: "full" });
  });

  it("keep their pin when only the saved text or the time of use is corrupt", async () => {
    const server = await startRedis();
    await (await openReplica(server.url)).write("k", child("text"));
    await server.command("HSET", HASH, "bulk", '{"saved":5}', "used", "soon");
    const { peek, sessions } = await openReplica(server.url);
    expect((await peek("k")).record).toMatchObject({ pin: { mode: "task" }, saved: undefined, tools: undefined });
    expect(await sessions.get("k")).toMatchObject({ mode: "task" });
  });

  it("all expire, but for the stream of rulings, which is capped", async () => {
    const server = await startRedis();
    const { write, sessions, store } = await openReplica(server.url);
    await write("k", child("x".repeat(9000)));
    await sessions.release("gone");
    await store.close();
    const keys = (await server.command("KEYS", "*")) as string[];
    const lifetimes = await Promise.all(keys.map((key) => server.command("PTTL", key)));
    expect(keys).toContain("promptgate:pool:bulk-16k");
    expect(keys.filter((_, i) => lifetimes[i] === -1)).toEqual(["promptgate:rulings"]);
  });

  it("need no step that spans keys, which a cluster node would refuse", async () => {
    const server = await startRedis(["--cluster-enabled", "yes", "--cluster-port", String(await freePort())]);
    await server.command("CLUSTER", "ADDSLOTS", ...Array.from({ length: 16_384 }, (_, slot) => String(slot)));
    await eventually(() => server.command("CLUSTER", "INFO")).toContain("cluster_state:ok");
    const events: unknown[] = [];
    const limits = { maxPins: 1, pinTtlSeconds: 60 };
    const { write, sessions, store } = await openReplica(server.url, limits, {
      onEvent: (event) => events.push(event),
    });
    await write("a", child("text"), 1);
    await sessions.pin("b", "task");
    await sessions.release("c");
    await store.close();
    expect((await sessions.list({})).sessions).toMatchObject([{ key: "b" }]);
    expect(events).toEqual([{ state: "connected" }]);
  });
});
