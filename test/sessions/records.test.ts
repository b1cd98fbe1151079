import { expect, it, onTestFinished, vi } from "vitest";
import { child, describeRedis, openReplica, pinned, startRedis } from "./harness.ts";

const HASH = "promptgate:session:k";

describeRedis("records in Redis", () => {
  it("cross the wire once, however often a replica builds from them", async () => {
    const server = await startRedis();
    const text = "x".repeat(1_000_000);
    await (await openReplica(server.url)).write("k", child(text), 1);
    const { use } = await openReplica(server.url);
    // The later uses are late enough to renew the record's lifetime.
    for (const at of [2, 3, 4, 60_000, 120_000]) expect((await use("k", at)).record?.saved?.prefix.text).toBe(text);
    const sent = Number(/total_net_output_bytes:(\d+)/.exec(await server.command("INFO", "stats"))?.[1]);
    expect(sent).toSatisfy((bytes) => bytes > text.length && bytes < 2 * text.length);
  });

  it("cost a warm use one plain command", async () => {
    const server = await startRedis();
    const { write, use } = await openReplica(server.url);
    vi.useFakeTimers({ toFake: ["performance"] });
    onTestFinished(() => void vi.useRealTimers());
    await write("k", child("text"), 1);
    await server.command("CONFIG", "RESETSTAT");
    await use("k", 2);
    // Every script on a session begins with HMGET.
    expect((await server.command("INFO", "commandstats")).match(/cmdstat_h\w+:calls=\d+/g)).toEqual([
      "cmdstat_hget:calls=1",
    ]);
  });

  it("stay whole when a newer release has put a cause, a code or a field in them", async () => {
    const server = await startRedis();
    const record = child("text");
    const { tools, saved, ...core } = structuredClone(record);
    core.changes[0].changed.push("weather");
    core.changes.push({ ...core.changes[0], source: "oracle" });
    core.last.weather = "fine";
    saved.prefix.warnings.push({ code: "too-warm", message: "It is warm." });
    saved.prefix.parts.push({ id: "sun", reason: "night", start: 4, end: 4 });
    await (await openReplica(server.url)).write("k", record);
    await server.command(
      "HSET",
      HASH,
      "core",
      JSON.stringify({ ...core, moon: 1 }),
      "bulk",
      JSON.stringify({ tools, saved }),
    );
    expect((await (await openReplica(server.url)).peek("k")).record).toEqual(record);
  });

  it("are neither read nor written over when their format is newer", async () => {
    const server = await startRedis();
    await (await openReplica(server.url)).write("k", pinned("task"));
    await server.command("HSET", HASH, "format", "99");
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
});
