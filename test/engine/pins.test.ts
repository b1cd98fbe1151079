import { describe, expect, it } from "vitest";
import { MODES } from "../../src/contract/codes.ts";
import { openGate } from "../support/catalog.ts";
import { codesOf, filesOf, numberedLines } from "../support/prompts.ts";

const MAIN = "agent:a:main";

async function openSession(sessionKey = "k") {
  let now = 0;
  const gate = await openGate(undefined, { clock: () => (now += 1000) });
  const request = (fields) => ({ agent: "assistant", sessionKey, ...fields });
  return {
    gate,
    resolve: (fields = {}) => gate.resolve(request(fields)),
    build: (fields = {}) => gate.build(request(fields)),
    pin: () => gate.getSession(sessionKey),
  };
}

describe("making a pin", () => {
  it.each(["resolve", "build"])("is done by the first %s", async (route) => {
    const session = await openSession();
    await session[route]({ mode: "task" });
    expect(await session.resolve()).toMatchObject({ mode: "task", source: "pin", pinnedMode: "task" });
    expect(await session.pin()).toMatchObject({
      mode: "task",
      source: "override",
      agent: "assistant",
      runKind: "chat",
    });
  });

  it("needs a session key", async () => {
    const gate = await openGate();
    expect((await gate.build({ agent: "assistant", mode: "task" })).pinnedMode).toBeNull();
    expect(await gate.resolve({ agent: "assistant" })).toMatchObject({ source: "default", pinnedMode: null });
    expect((await gate.listSessions()).sessions).toEqual([]);
  });

  it.each([
    [{ agent: "nobody" }, "unknown-agent"],
    [{ role: "nobody" }, "invalid-request"],
    [{ parent: "nobody" }, "unknown-parent"],
    [{ budget: { prefix: 1 } }, "over-budget"],
    [{ agent: { id: "a", builtins: false } }, "empty-prefix"],
  ])("is not done by a call that fails: %j", async (fields, code) => {
    const { build, pin } = await openSession();
    await expect(build(fields)).rejects.toMatchObject({ code });
    await expect(pin()).rejects.toMatchObject({ code: "unknown-session" });
  });

  it("is not done by an override of none, but is by an agent whose mode is none", async () => {
    const { build } = await openSession();
    expect((await build({ mode: "none" })).pinnedMode).toBeNull();
    expect(await build({ agent: { id: "a", mode: "none" } })).toMatchObject({ source: "agent", pinnedMode: "none" });
  });

  it("has one winner among racing first calls", async () => {
    const { build, resolve, pin } = await openSession();
    const modes = ["full", "task", "minimal"];
    const replies = await Promise.all(modes.flatMap((mode) => [build({ mode }), resolve({ mode })]));
    expect(new Set(replies.map(({ pinnedMode }) => pinnedMode))).toEqual(new Set([(await pin()).mode]));
  });

  it("keeps keys that differ only in case apart", async () => {
    const { resolve } = await openSession();
    await resolve({ mode: "task" });
    expect((await resolve({ sessionKey: "K" })).source).toBe("default");
  });
});

describe("a pinned session", () => {
  it.each(MODES)("lets an override of %s win for one call", async (mode) => {
    const { build } = await openSession();
    await build({ mode: "task" });
    expect(await build({ mode })).toMatchObject({ mode, source: "override", pinnedMode: "task" });
    expect(await build()).toMatchObject({ mode: "task", source: "pin" });
  });

  it.each([
    ["cron", "k", "cron"],
    ["subagent", "k", "subagent"],
    ["heartbeat", "k", "chat"],
    ["cron", MAIN, "chat"],
  ])("that a %s run pinned on %s takes a silent call for a %s", async (runKind, key, inherited) => {
    const { resolve } = await openSession(key);
    await resolve({ runKind });
    expect((await resolve()).runKind).toBe(inherited);
  });

  it("holds a mode heavier than the agent's present one, with a warning", async () => {
    const { resolve } = await openSession();
    await resolve({ agent: { id: "a", mode: "task" } });
    for (const [mode, codes] of Object.entries({ full: [], task: [], minimal: ["pin-stale"] })) {
      const reply = await resolve({ agent: { id: "a", mode } });
      expect([reply.mode, reply.source, codesOf(reply)]).toEqual(["task", "pin", codes]);
    }
  });
});

describe("replacing a pin", () => {
  it.each([
    ["heartbeat", "chat", "full", true],
    ["heartbeat", "cron", "task", true],
    ["heartbeat", "subagent", "task", true],
    ["heartbeat", "heartbeat", "minimal", false],
    ["cron", "chat", "full", true],
    ["cron", "subagent", "task", false],
    ["cron", "heartbeat", "task", false],
    ["subagent", "chat", "full", true],
    ["subagent", "cron", "task", false],
    ["chat", "cron", "full", false],
    ["chat", "subagent", "full", false],
    ["chat", "heartbeat", "full", false],
  ])("of a %s run by a %s run gives %s (replaced: %s)", async (first, second, mode, replaced) => {
    const { resolve, pin } = await openSession();
    await resolve({ runKind: first });
    const { pinnedAt } = await pin();
    const reply = await resolve({ runKind: second });
    expect([reply.mode, reply.pinnedMode, reply.source !== "pin"]).toEqual([mode, mode, replaced]);
    const after = await pin();
    expect([after.runKind, after.pinnedAt > pinnedAt]).toEqual([replaced ? second : first, replaced]);
  });

  it("is done by another agent, as if its call were the first", async () => {
    const { resolve, pin } = await openSession();
    await resolve({ runKind: "cron", mode: "minimal" });
    expect(await resolve({ agent: "coder" })).toMatchObject({ mode: "full", source: "default", runKind: "chat" });
    expect(await pin()).toMatchObject({ agent: "coder", mode: "full", source: "default" });
  });

  it("pins the override of the call that replaces it", async () => {
    const { resolve } = await openSession();
    await resolve({ runKind: "heartbeat" });
    expect((await resolve({ mode: "task" })).pinnedMode).toBe("task");
  });
});

describe("a side call", () => {
  it.each(["heartbeat", "cron"])("by a %s run finds the chat's warm prefix", async (runKind) => {
    const { build } = await openSession(MAIN);
    const chat = await build();
    const visit = await build({ runKind });
    expect(visit).toMatchObject({ mode: "full", source: "pin", runKind, tools: chat.tools });
    expect(visit.cache).toMatchObject({ key: chat.cache.key, memoized: true, changed: [] });
    expect(visit.prompt.turn.includes("HEARTBEAT_OK")).toBe(runKind === "heartbeat");
  });

  it("keeps its own audience and restrictions", async () => {
    const { build } = await openSession(MAIN);
    await build();
    const visit = await build({ runKind: "cron", audience: "shared", plan: true, unattended: true });
    expect(visit.audience).toBe("shared");
    expect(visit.removedTools.map(({ name }) => name)).toEqual(["ask_user", "edit", "write"]);
  });

  it.each([
    { mode: "none" },
    { runKind: "heartbeat" },
    { runKind: "cron" },
    { runKind: "subagent" },
    { role: "general" },
    { role: "general", runKind: "chat" },
    { agent: "coder", mode: "none" },
    { agent: "coder", runKind: "heartbeat" },
  ])("leaves the pin and the last build alone: %j", async (fields) => {
    const { build, pin } = await openSession(MAIN);
    await build({ tools: ["read", "edit"] });
    const before = await pin();
    await build({ ...fields, tools: ["bash"], plan: true });
    expect(await pin()).toEqual({ ...before, lastUsedAt: expect.any(String), expiresAt: expect.any(String) });
    expect((await build({ tools: ["read", "edit"] })).cache.changed).toEqual([]);
  });

  it("by another agent does not take the chat's mode", async () => {
    const { resolve } = await openSession(MAIN);
    await resolve();
    expect(await resolve({ agent: "coder", runKind: "heartbeat" })).toMatchObject({
      mode: "minimal",
      pinnedMode: "full",
    });
  });
});

describe("a manual pin", () => {
  it("is replaced by no call, and ends when it is released", async () => {
    const { gate, build, pin } = await openSession();
    await build({ runKind: "heartbeat" });
    await gate.pinSession("k", "task");
    for (const fields of [{}, { agent: "coder" }, { runKind: "heartbeat" }])
      expect(await build(fields)).toMatchObject({ mode: "task", source: "pin" });
    expect(await build({ mode: "full" })).toMatchObject({ mode: "full", pinnedMode: "task" });
    expect(await pin()).toMatchObject({ mode: "task", source: "manual" });
    await gate.releaseSession("k");
    expect(await build()).toMatchObject({ mode: "full", source: "default" });
  });

  it("can be set before the first call", async () => {
    const { gate, build, pin } = await openSession();
    await gate.pinSession("k", "minimal");
    expect((await build()).mode).toBe("minimal");
    expect(await pin()).toMatchObject({ source: "manual", agent: "assistant", runKind: "chat" });
  });

  describe("and a slower call", () => {
    /** A build of this much text lasts many turns of the event loop. */
    const slowly = (label) => ({ context: { files: filesOf({ "AGENTS.md": numberedLines(label, 30_000) }) } });
    const nextTurn = () => new Promise((resolve) => setImmediate(resolve));

    it("does not undo it", async () => {
      const { gate, build, pin } = await openSession();
      const slow = build(slowly("Pinned"));
      await nextTurn();
      await gate.pinSession("k", "task");
      expect((await slow).pinnedMode).toBe("task");
      expect(await pin()).toMatchObject({ mode: "task", source: "manual" });
    });

    it("does not undo its release", async () => {
      const { gate, build, pin } = await openSession();
      await gate.pinSession("k", "task");
      const slow = build(slowly("Released"));
      await nextTurn();
      await gate.releaseSession("k");
      expect((await slow).pinnedMode).toBeNull();
      await expect(pin()).rejects.toMatchObject({ code: "unknown-session" });
    });
  });
});
