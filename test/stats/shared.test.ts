import * as fc from "fast-check";
import { expect, it, onTestFinished, vi } from "vitest";
import { RedisFailure } from "../../src/redis/failure.ts";
import { type BuildEvent, createLedger, type Ledger, recordBuild } from "../../src/stats/ledger.ts";
import { addEntries, entriesOf } from "../../src/stats/merge.ts";
import { createRedisStats } from "../../src/stats/redis.ts";
import { connect, describeRedis, eventually, reconnected, startRedis } from "../sessions/harness.ts";
import { openGate } from "../support/catalog.ts";

const KEY = "promptgate:stats:2";
const terms = { minimum: 0, lifetime: 300, write: 1.25, read: 0.1 };

function build({ tokens = 10, ...more } = {}): BuildEvent {
  const counts = { tokens: { total: tokens, prefix: 8, tools: null }, fullTokens: 20, sessionTokensSaved: 1 };
  const cache = { terms, retention: "short", cacheKey: "k", toolsHash: "", belowMinimum: false, autoSaves: 0.5 };
  const what = { agent: "a", inline: false, mode: "task", runKind: "cron", model: "claude" };
  return { at: 0, memoized: true, changed: [], ...what, ...cache, ...counts, ...more };
}

const buildsIn = ({ agents }: Ledger) =>
  [...agents.values()].flatMap(({ tallies }) => tallies).reduce((sum, { builds }) => sum + builds, 0);

async function openStats(url: string, since = 0) {
  const redis = await connect(url);
  const stats = createRedisStats(redis, since);
  onTestFinished(stats.close);
  return { redis, ...stats, read: async () => (await stats.read()).ledger };
}

it("adds up batches from two replicas to what one would have counted, warm builds too", async () => {
  const event = fc.record({
    replica: fc.constantFrom(0, 1),
    after: fc.integer({ min: 0, max: 1999 }),
    cacheKey: fc.constantFrom("k", "l"),
    inline: fc.boolean(),
    withSession: fc.constantFrom(undefined, "warm", "cold"),
    tokens: fc.nat(99),
    changed: fc.subarray(["tools", "mode"] as const),
  });
  const period = fc.record({ gap: fc.constantFrom(2000, 110_000, 400_000), events: fc.array(event) });
  await fc.assert(
    fc.property(fc.array(period), (periods) => {
      const [whole, merged] = [createLedger(0), createLedger(0)];
      let start = 0;
      for (const { gap, events } of periods) {
        start += gap;
        const batches = [createLedger(0), createLedger(0)];
        for (const { replica, after, ...rest } of events.toSorted((a, b) => a.after - b.after))
          for (const ledger of [whole, batches[replica]]) recordBuild(ledger, build({ ...rest, at: start + after }));
        for (const batch of batches) addEntries(merged, entriesOf(batch));
      }
      expect(merged).toEqual(whole);
    }),
    { seed: 5, numRuns: 100 },
  );
});

describeRedis("stats in Redis", () => {
  it("are sent in the background, and not by the build that they count", async () => {
    const { url } = await startRedis();
    const [a, b] = [await openStats(url, 5), await openStats(url, 9)];
    const run = vi.spyOn(a.redis, "run");
    a.record(build({ at: 1000 }));
    expect(run).not.toHaveBeenCalled();
    await eventually(async () => buildsIn(await b.read())).toBe(1);

    b.record(build({ at: 2000 }));
    const ledger = await b.read();
    expect(ledger.since).toBe(5);
    expect([...ledger.prefixes.values()]).toMatchObject([{ builds: 2, warm: 1 }]);
    expect(buildsIn(b.own)).toBe(1);
  });

  it("keep their counts when a newer release has added a cause or a retention", async () => {
    const server = await startRedis();
    const writer = await openStats(server.url);
    writer.record(build());
    await writer.close();
    const ledger = JSON.parse(await server.command("GET", "promptgate:stats:2"));
    ledger.agents[0][1].changes.weather = 3;
    ledger.prefixes.push({ ...ledger.prefixes[0], retention: "eternal" });
    await server.command("SET", "promptgate:stats:2", JSON.stringify(ledger));
    const read = await (await openStats(server.url)).read();
    expect([buildsIn(read), read.prefixes.size]).toEqual([1, 1]);
  });

  it("lose nothing when replicas send at once", async () => {
    const { url } = await startRedis();
    const replicas = await Promise.all(Array.from({ length: 6 }, () => openStats(url)));
    for (const stats of replicas) stats.record(build());
    await Promise.all(replicas.map((stats) => stats.close()));
    expect(buildsIn(await (await openStats(url)).read())).toBe(6);
  });

  it("are sent at closing, in spite of a hiccup", async () => {
    const { url } = await startRedis();
    const stats = await openStats(url);
    vi.spyOn(stats.redis, "run").mockRejectedValueOnce(new RedisFailure("TIMEOUT"));
    stats.record(build());
    await stats.close();
    stats.redis.close();
    expect(buildsIn(await (await openStats(url)).read())).toBe(1);
  });

  it("count a batch once when its reply was lost", async () => {
    const { url } = await startRedis();
    const stats = await openStats(url);
    const { run } = stats.redis;
    const spy = vi.spyOn(stats.redis, "run").mockImplementation(async (script, key, args) => {
      const reply = await run(script, key, args);
      if (reply === "OK") throw new RedisFailure("TIMEOUT");
      return reply;
    });
    stats.record(build());
    await stats.read();
    spy.mockRestore();
    stats.record(build());
    expect(buildsIn(await stats.read())).toBe(2);
  });

  it("are answered during an outage, and outlast an empty restart or a corrupt ledger", async () => {
    const server = await startRedis();
    const stats = await openStats(server.url);
    stats.record(build());
    await stats.read();
    await server.kill();
    stats.record(build());
    expect(buildsIn(await stats.read())).toBe(2);
    await server.restart();
    await reconnected(stats);
    await stats.read();
    await server.command("SET", KEY, '{"agents":7');
    stats.record(build());
    await stats.close();
    expect(buildsIn(await (await openStats(server.url)).read())).toBe(3);
  });

  it("say that they are partial while the other replicas cannot be asked", async () => {
    const server = await startRedis();
    const gate = await openGate(undefined, { redis: server.url });
    expect((await gate.stats()).partial).toBe(false);
    await server.kill();
    const restarted = await openGate(undefined, { redis: server.url });
    expect([(await gate.stats()).partial, (await restarted.stats()).partial]).toEqual([true, true]);
  });

  it("stay bounded under ever-new agents and prefixes, and keep the busy prefix", async () => {
    const { url } = await startRedis();
    const stats = await openStats(url);
    for (let round = 0; round < 5; round++) {
      for (let i = 0; i < 900; i++)
        stats.record(build({ inline: true, agent: `${round}-${i}`, cacheKey: `${round}-${i}` }));
      for (let i = 0; i < 2; i++) stats.record(build({ cacheKey: "busy" }));
      await stats.read();
    }
    const ledger = await (await openStats(url)).read();
    expect(buildsIn(ledger)).toBe(4510);
    expect(ledger.agents.size).toBeLessThanOrEqual(1001);
    expect(ledger.prefixes.size).toBeLessThanOrEqual(2000);
    expect([...ledger.prefixes.values()].find(({ key }) => key === "busy")?.builds).toBe(10);
  });
});
