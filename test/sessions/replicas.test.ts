import { expect, it } from "vitest";
import { openApp } from "../support/app.ts";
import { buildThroughFaults } from "./faults.ts";
import { build, withFleet } from "./fleet.ts";
import { describeRedis, eventually, startRedis } from "./harness.ts";
import { raceFirstCalls, raceOperators } from "./races.ts";

describeRedis("two replicas", () => {
  it("agree on one winner for each first call, and let no slow build undo an operator", () =>
    withFleet(async (fleet) => {
      const { wins, wrong } = await raceFirstCalls(fleet, 200);
      expect(wrong).toBe(0);
      expect(wins[0] + wins[1]).toBeGreaterThan(0);
      expect(await raceOperators(fleet, 10)).toMatchObject({ undone: 0 });
    }));

  it("fail no build and change no mode while Redis breaks and they restart", { timeout: 180_000 }, async () => {
    const phases = await withFleet((fleet) => buildThroughFaults(fleet, { sessions: 50, phaseMs: 300, restMs: 40 }));
    expect(phases.filter(({ failed, changed }) => failed + changed > 0)).toEqual([]);
    for (const { name, degraded } of phases) if (name.startsWith("Redis")) expect(degraded).toBeGreaterThan(0);
  });

  it("count in the shared stats every build that one answered before it exited on SIGTERM", () =>
    withFleet(async ({ replicas: [leaving, staying] }) => {
      await build(leaving, "k");
      let answered = 1;
      const exit = leaving.stop("SIGTERM");
      while (await build(leaving, "k").catch(() => undefined)) answered++;
      expect(await exit).toBe(0);
      const builds = async () => (await (await fetch(`${staying.url}/stats`)).json()).modes.full.builds;
      await eventually(builds).toBe(answered);
    }));
});

describeRedis("the API on Redis", () => {
  it("builds with a warning and a metric while Redis is frozen, and refuses an operator and a child", async () => {
    const redis = await startRedis();
    const { app, post } = await openApp(undefined, { redis: redis.url });
    const call = { agent: "assistant", sessionKey: "k" };
    await post("/build", { ...call, mode: "task", plan: true });
    redis.freeze();

    for (const route of ["/build", "/resolve-mode", "/preview"])
      expect((await post(route, call)).json()).toMatchObject({ mode: "task", warnings: [{ code: "store-degraded" }] });
    expect((await app.inject("/metrics")).body).toMatch(/^promptgate_degraded_calls_total [23]$/m);
    const refused = [
      await app.inject({ method: "PUT", url: "/sessions/k", payload: { mode: "full" } }),
      await app.inject({ method: "DELETE", url: "/sessions/k" }),
      await post("/build", { agent: "assistant", role: "general", parent: "k" }),
    ];
    for (const reply of refused) expect([reply.statusCode, reply.json().code]).toEqual([503, "store-unavailable"]);
    for (const route of ["/healthz", "/readyz", "/stats"]) expect((await app.inject(route)).statusCode).toBe(200);

    redis.thaw();
    await eventually(async () => (await post("/build", call)).json()).toMatchObject({ mode: "task", warnings: [] });
  });

  it("gives a child its parent's restrictions and its own saved text on another replica", async () => {
    const { url } = await startRedis();
    const [a, b] = [await openApp(undefined, { redis: url }), await openApp(undefined, { redis: url })];
    const parent = { agent: "coder", sessionKey: "parent", tools: ["read", "edit"], plan: true };
    const child = { agent: "coder", sessionKey: "child", role: "general", parent: "parent", tools: ["read", "edit"] };
    const first = { ...child, context: { environment: { cwd: "/first" } } };
    const cleanly = { warnings: [] };
    await eventually(async () => (await a.post("/build", parent)).json()).toMatchObject(cleanly);
    await eventually(async () => (await a.post("/build", first)).json()).toMatchObject(cleanly);
    await eventually(async () => (await b.post("/build", child)).json()).toMatchObject({
      tools: ["read"],
      prompt: { session: expect.stringContaining("/first") },
    });
  });
});
