import slotOf from "cluster-key-slot";
import { expect, it, onTestFinished } from "vitest";
import { connectRedis, type RedisEvent } from "../../src/redis/connection.ts";
import {
  describeRedis,
  eventually,
  LIMITS,
  openReplica,
  pinned,
  sharedCluster,
  startCluster,
  startRedis,
} from "../sessions/harness.ts";
import { openGate } from "../support/catalog.ts";
import { freePort } from "../support/redis.ts";

const hashOf = (key: string) => `promptgate:session:${key}`;
const keysUpTo = (count: number) => Array.from({ length: count }, (_, i) => `chat-${i}`);

async function listAll(list, cursor?: string) {
  const found = { keys: [] as string[], partial: false };
  do {
    const page = await list({ cursor });
    found.keys.push(...page.sessions.map(({ key }) => key));
    found.partial ||= page.partial === true;
    cursor = page.cursor ?? undefined;
  } while (cursor);
  found.keys.sort();
  return found;
}

describeRedis("on a cluster", () => {
  const cluster = sharedCluster();
  const shardOf = (key: string) => cluster.shardOf(hashOf(key));
  const keyOn = (shard: number) => keysUpTo(50).find((key) => shardOf(key) === shard);
  const keysByShard = (pattern: string) =>
    Promise.all(cluster.primaries.map((node) => node.command("KEYS", `promptgate:${pattern}`) as Promise<string[]>));

  function freeze(shard: number) {
    cluster.primaries[shard].freeze();
    onTestFinished(cluster.primaries[shard].thaw);
  }

  async function storedMode(key: string) {
    const core = await cluster.primaries[shardOf(key)].command("HGET", hashOf(key), "core");
    return core ? JSON.parse(core as string).pin.mode : undefined;
  }

  it("a frozen shard degrades its own sessions and children, and no others", async () => {
    const events: RedisEvent[] = [];
    const gate = await openGate(undefined, { redis: cluster.url, onRedis: (event) => events.push(event) });
    const keys = keysUpTo(30);
    const build = (sessionKey: string, mode?: string) => gate.build({ agent: "assistant", sessionKey, mode });
    const degraded = async () => {
      const replies = await Promise.all(keys.map((key) => build(key)));
      expect(new Set(replies.map(({ mode }) => mode))).toEqual(new Set(["task"]));
      return keys.filter((_, i) => replies[i].warnings.some(({ code }) => code === "store-degraded"));
    };
    for (const key of keys) await build(key, "task");
    await eventually(degraded).toEqual([]);

    freeze(1);
    await eventually(degraded).toEqual(keys.filter((key) => shardOf(key) === 1));
    const childOf = (parent: string) => gate.build({ agent: "assistant", role: "general", parent });
    await eventually(() => childOf(keyOn(0))).toMatchObject({ warnings: [] });
    await expect(childOf(keyOn(1))).rejects.toMatchObject({ code: "store-unavailable" });
    await eventually(() => gate.getSession(keyOn(2))).toMatchObject({ mode: "task" });
    await expect(gate.getSession(keyOn(1))).rejects.toMatchObject({ code: "store-unavailable" });
    await eventually(() => listAll(gate.listSessions)).toEqual({
      keys: keys.filter((key) => shardOf(key) !== 1).sort(),
      partial: true,
    });
    expect(await gate.stats()).toMatchObject({ partial: true });
    expect(events).toContainEqual({
      state: "unreachable",
      cause: "TIMEOUT",
      node: `127.0.0.1:${cluster.primaries[1].port}`,
    });

    cluster.primaries[1].thaw();
    await eventually(degraded).toEqual([]);
    await eventually(() => listAll(gate.listSessions)).toEqual({ keys: keys.toSorted(), partial: false });
  });

  it.each([0, 1, 2])("with shard %i frozen, the others still take held writes, repairs and rulings", async (frozen) => {
    const [a, b] = [await openReplica(cluster.url, LIMITS, { patienceMs: 100 }), await openReplica(cluster.url)];
    const [lost, released] = [keyOn((frozen + 1) % 3), keyOn((frozen + 2) % 3)];
    for (const key of [lost, released]) await a.write(key, pinned("task"));
    await eventually(() => storedMode(released)).toBe("task");
    freeze(frozen);
    expect(await a.write(keyOn(frozen), pinned("minimal"))).toBe("held");

    await cluster.primaries[shardOf(lost)].command("FLUSHALL");
    await eventually(() => storedMode(lost)).toBe("task");
    await b.sessions.release(released);
    await eventually(() => a.store.usage().pins).toBe(2);

    cluster.primaries[frozen].thaw();
    await eventually(() => storedMode(keyOn(frozen))).toBe("minimal");
  });

  it("a shard that lost its data gets back its sessions, and its share of the pools and the stats", async () => {
    const gate = await openGate(undefined, { redis: cluster.url });
    for (const [i, sessionKey] of keysUpTo(60).entries()) await gate.build({ agent: { id: `agent-${i}` }, sessionKey });
    async function counts() {
      await gate.stats();
      const pools = (await keysByShard("pool:chats*")).flatMap((keys, shard) =>
        keys.map((key) => cluster.primaries[shard].command("ZCARD", key)),
      );
      const other = await openGate(undefined, { redis: cluster.url });
      const { modes } = await other.stats();
      await other.close();
      const pooled = ((await Promise.all(pools)) as number[]).reduce((sum, size) => sum + size, 0);
      return { sessions: (await keysByShard("session*")).flat().length, pooled, builds: modes.full?.builds };
    }
    await eventually(counts).toEqual({ sessions: 60, pooled: 60, builds: 60 });
    await cluster.primaries[1].command("FLUSHALL");
    await eventually(counts).toEqual({ sessions: 60, pooled: 60, builds: 60 });
  });

  it("every kind of key is spread over the shards, even sessions that share a {tag}", async () => {
    const gate = await openGate(undefined, { redis: cluster.url });
    for (let i = 0; i < 90; i++) {
      const agent = { id: `agent-${i}`, name: `Agent ${i}` };
      await gate.build({ agent, sessionKey: `{acme}:${i}`, model: "claude-sonnet-5-5" });
      await gate.pinSession(`{acme}:${i}`, "task");
    }
    await gate.close();
    for (const kind of ["session", "pool", "stats", "evidence", "rulings", "replica"]) {
      const counts = (await keysByShard(`${kind}*`)).map((keys) => keys.length);
      const total = counts[0] + counts[1] + counts[2];
      expect(Math.min(...counts), kind).toBeGreaterThan(total / 6);
    }
  });

  it("replicas that evict at once keep exactly the most recent pins", async () => {
    const limits = { ...LIMITS, maxPins: 500 };
    const replicas = await Promise.all([1, 2, 3].map(() => openReplica(cluster.url, limits)));
    const keys = keysUpTo(1200);
    await Promise.all(keys.map((key, i) => replicas[i % 3].write(key, pinned("task"), i + 1)));
    await Promise.all(replicas.map(({ store }) => store.close()));
    expect(await listAll(replicas[0].sessions.list)).toEqual({ keys: keys.slice(-500).sort(), partial: false });
  });

  it("a cursor is good on another replica, and one from before a change of primaries skips nothing", async () => {
    const [a, b] = [await openReplica(cluster.url), await openReplica(cluster.primaries[2].url)];
    const keys = keysUpTo(600).sort();
    await Promise.all(keys.map((key) => a.write(key, pinned("task"))));
    const { sessions, cursor } = await a.sessions.list({});
    const rest = await listAll(b.sessions.list, cursor);
    expect([...sessions.map(({ key }) => key), ...rest.keys].sort()).toEqual(keys);

    const single = await openReplica((await startRedis()).url);
    await Promise.all(keys.map((key) => single.write(key, pinned("task"))));
    expect((await listAll(a.sessions.list, (await single.sessions.list({})).cursor)).keys).toEqual(keys);
  });

  it("a record with braces in its key, copied in from one Redis, is found, and stays released", async () => {
    const [server, key] = [await startRedis(), "{acme}:1"];
    await (await openReplica(server.url)).write(key, pinned("task"));
    await server.command(
      "MIGRATE",
      "127.0.0.1",
      String(cluster.primaries[shardOf(key)].port),
      hashOf(key),
      "0",
      "5000",
    );
    const { sessions, modeOf } = await openReplica(cluster.url);
    expect((await listAll(sessions.list)).keys).toEqual([key]);
    expect(await modeOf(key)).toBe("task");
    expect((await listAll(sessions.list)).keys).toEqual([key]);
    await sessions.release(key);
    expect((await listAll(sessions.list)).keys).toEqual([]);
  });

  it("the documented permissions are enough, and a user who may not read the slots cannot start", async () => {
    const grant = (...rights: string[]) =>
      Promise.all(cluster.primaries.map((node) => node.command("ACL", "SETUSER", "gate", ...rights)));
    const url = cluster.url.replace("://", "://gate:hunter2@");
    await grant("reset", "on", ">hunter2", "~promptgate:*", "+@all", "-@dangerous");
    const { write, sessions } = await openReplica(url);
    for (const shard of [0, 1, 2]) await write(keyOn(shard), pinned("task"));
    expect((await listAll(sessions.list)).keys).toHaveLength(3);
    await grant("-cluster");
    await expect(connectRedis(url)).rejects.toThrow(/lacks a permission.*NOPERM/);
  });

  it("one host that answers is enough for a start", async () => {
    const url = `redis://127.0.0.1:${await freePort()},127.0.0.1:${cluster.primaries[2].port}`;
    const { write } = await openReplica(url);
    for (const shard of [0, 1, 2]) expect(await write(keyOn(shard), pinned("task"))).toBe("stored");
  });

  it("a replica that starts while its one host is frozen finds the cluster later", async () => {
    freeze(0);
    const { write } = await openReplica(cluster.url);
    for (const shard of [0, 1, 2]) expect(await write(keyOn(shard), pinned("task"))).toBe("held");
    cluster.primaries[0].thaw();
    for (const shard of [0, 1, 2]) await eventually(() => storedMode(keyOn(shard))).toBe("task");
  });

  it.each([
    ["a database", (port) => `redis://127.0.0.1:${port}/3`, /no numbered databases|no database/],
    ["a password that is not wanted", (port) => `redis://:hunter2@127.0.0.1:${port},localhost:1`, /set up without one/],
    ["a Sentinel URL", (port) => `redis+sentinel://127.0.0.1:${port}/main`, /not a Sentinel/],
  ])("a start is refused for %s", async (_, urlFor, cause) => {
    await expect(connectRedis(urlFor(cluster.primaries[0].port))).rejects.toThrow(cause);
  });
});

describeRedis("a cluster that changes", () => {
  it("serves a session whole while its slot moves to a new primary, and lists it afterwards", async () => {
    const cluster = await startCluster();
    const [a, b] = [await openReplica(cluster.url), await openReplica(cluster.url)];
    const idle = await openReplica(cluster.url);
    await a.write("k", pinned("task"));
    const added = await cluster.addPrimary();
    await cluster.moveSlot(slotOf(hashOf("k")), cluster.primaries[cluster.shardOf(hashOf("k"))], added, async () => {
      expect(await b.modeOf("k")).toBe("task");
      expect(await b.write("k", pinned("minimal"))).toBe("stored");
      expect(await added.command("DBSIZE")).toBeGreaterThan(0);
    });
    const slot = await a.use("k");
    expect([slot.record.pin.mode, slot.degraded]).toEqual(["minimal", undefined]);
    await eventually(() => listAll(idle.sessions.list)).toEqual({ keys: ["k"], partial: false });
  });
});

describeRedis("a URL with several hosts", () => {
  it("is refused if they are in no cluster", async () => {
    const [a, b] = [await startRedis(), await startRedis()];
    await expect(connectRedis(`${a.url},127.0.0.1:${b.port}`)).rejects.toThrow("in no cluster");
  });
});
