/** Two users make random calls, and may reuse each other's child keys. What each reply may hold is worked out beside it. */
import * as fc from "fast-check";
import { expect, it, vi } from "vitest";
import { describeRedis, startRedis } from "../sessions/harness.ts";
import { openGate } from "../support/catalog.ts";
import { filesOf } from "../support/prompts.ts";

const TOOLS = ["read", "edit", "bash", "ask_user", "crm_put"];
const maybe = (...values) => fc.constantFrom(undefined, undefined, ...values);

const step = fc.record({
  action: fc.constantFrom("chat", "chat", "cron", "title", "child", "child", "child", "release"),
  user: fc.constantFrom("ann", "bob"),
  place: fc.constantFrom("own", "own", "own", "room", "group"),
  childKey: fc.constantFrom("agent:a:subagent:research", "agent:a:cron:digest", "parent's"),
  orphan: maybe(true),
  inline: maybe(true),
  audience: maybe("shared", "private"),
  plan: maybe(true),
  unattended: maybe(true),
  tools: fc.oneof(fc.constant(TOOLS), fc.subarray(TOOLS)),
  replica: fc.nat(1),
});

function requestOf({ action, user, place, childKey, orphan, inline, audience, plan, unattended, tools }, run) {
  const chatKey = { own: `agent:a:web:dm:${user}`, room: `room-${user}`, group: `agent:a:forum:${user}` }[place] + run;
  const request = {
    agent: inline
      ? { id: "coder", files: filesOf({ "AGENTS.md": `of-${user}`, "USER.md": `hush of-${user}` }) }
      : "coder",
    sessionKey: chatKey,
    context: {
      memory: `hush of-${user}`,
      files: filesOf({ "a.md": `of-${user}` }),
      environment: { a: `of-${user}` },
    },
    ...{ audience, plan, unattended, tools },
  };
  if (action === "cron") return { ...request, runKind: "cron" };
  if (action === "title") return { ...request, mode: "none" };
  if (action !== "child") return { ...request, runKind: "chat" };
  const sessionKey = childKey === "parent's" ? chatKey : `${childKey}:${run}`;
  return { ...request, role: "general", sessionKey, parent: orphan ? undefined : chatKey };
}

/** Makes the calls, and checks each reply. `sessions` has what is known to be in force on each key. */
async function play(gates, steps, run, sessions, seen) {
  for (const each of steps) {
    const gate = gates[each.replica % gates.length];
    const request = requestOf(each, run);
    const session = sessions.getOrInsertComputed(request.sessionKey, () => ({}));
    try {
      if (each.action === "release") {
        await gate.releaseSession(request.sessionKey);
        sessions.set(request.sessionKey, { shared: session.shared });
      } else check(each, request, await gate.build(request), session, sessions.get(request.parent), seen);
    } catch (error) {
      if (!["unknown-parent", "store-unavailable"].includes(error.code)) throw error;
    }
  }
}

function check({ action, user, place }, request, reply, session, parent, seen) {
  const text = Object.values(reply.prompt).join();
  expect(text).not.toContain(user === "ann" ? "of-bob" : "of-ann");

  const isShared = request.audience ? request.audience === "shared" : session.shared || place === "group";
  if (isShared || action === "child") expect(text).not.toContain("hush");
  else if (text.includes("hush")) seen.secrets++;
  if (request.audience === "shared") session.shared = true;
  else if (request.audience && (action === "chat" || !session.chat)) session.shared = false;

  if (parent?.tools) {
    expect(parent.tools).toEqual(expect.arrayContaining(reply.tools));
    if (parent.plan) expect(text).toContain("# Plan only");
    seen.children++;
  }
  if (action === "chat") Object.assign(session, { chat: true, plan: request.plan, tools: reply.tools });
  else if (!session.chat) session.tools = undefined;
  else if (action === "cron") {
    session.plan ||= request.plan;
    session.tools = session.tools.filter((name) => reply.tools.includes(name));
  }
}

const steps = (most) => fc.array(step, { minLength: most / 2, maxLength: most });

it("no call gets another user's text, a shared audience's secret, or more than its parent had", async () => {
  const gate = await openGate();
  const seen = { secrets: 0, children: 0 };
  let run = 0;
  await fc.assert(
    fc.property(steps(40), (calls) => play([gate], calls, run++, new Map(), seen)),
    { seed: 12, numRuns: 150 },
  );
  expect(Math.min(seen.secrets, seen.children)).toBeGreaterThan(100);
});

describeRedis("two replicas, through an outage of Redis", () => {
  it("keep to the same", async () => {
    const redis = await startRedis();
    const gates = [await openGate(undefined, { redis: redis.url }), await openGate(undefined, { redis: redis.url })];
    const healthy = () => vi.waitFor(() => Promise.all(gates.map((gate) => gate.listSessions())), 30_000);
    const seen = { secrets: 0, children: 0 };
    const runs = await fc.sample(fc.tuple(steps(20), steps(20), steps(20)), { seed: 12, numRuns: 40 });
    const sessions = new Map();
    const playAll = async (phase, change = (each) => each) => {
      for (const [run, phases] of runs.entries()) await play(gates, phases[phase].map(change), run, sessions, seen);
    };
    // No replica can learn in an outage what another is told. So there, a caller either says nothing or says it each time.
    const inOutage = (each) => ({ ...each, audience: each.user === "ann" ? "shared" : undefined });

    await healthy();
    await playAll(0);
    for (const gate of gates) for (const key of sessions.keys()) await gate.getSession(key).catch(() => {});
    redis.freeze();
    await playAll(1, inOutage);
    redis.thaw();
    await healthy();
    await playAll(2);
    expect(Math.min(seen.secrets, seen.children)).toBeGreaterThan(20);
  });

  it("hold a child to a plan that only the other replica heard of", async () => {
    const redis = await startRedis();
    const [a, b] = [await openGate(undefined, { redis: redis.url }), await openGate(undefined, { redis: redis.url })];
    const parent = { agent: "coder", sessionKey: "P", tools: ["read", "edit"] };
    const room = { agent: "coder", sessionKey: "room", context: { memory: "hush" } };
    await a.build(parent);
    await a.build({ ...room, audience: "shared" });
    redis.freeze();
    await b.build({ ...parent, plan: true });
    for (const gate of [b, b, a]) expect((await gate.build(room)).prompt.session).toBe("");
    await vi.waitFor(() => expect(a.getSession("P")).rejects.toThrow());
    await new Promise((resolve) => setTimeout(resolve, 400));
    redis.thaw();
    const child = { agent: "coder", role: "general", parent: "P", tools: parent.tools };
    expect((await vi.waitFor(() => a.build(child), 30_000)).tools).toEqual(["read"]);
    await a.build(parent);
    expect((await vi.waitFor(() => b.build(child), 30_000)).tools).toEqual(["edit", "read"]);
  });

  it("give a saved child the same reply, warnings and all", async () => {
    const redis = await startRedis();
    const [a, b] = [await openGate(undefined, { redis: redis.url }), await openGate(undefined, { redis: redis.url })];
    await a.build({ agent: "coder", sessionKey: "P" });
    const files = filesOf({ "a.md": "A long rule. ".repeat(500) });
    const child = {
      agent: "coder",
      role: "general",
      sessionKey: "c",
      parent: "P",
      context: { files },
      budget: { session: 200 },
    };
    const { warnings } = await a.build(child);
    expect(warnings).toMatchObject([{ code: "budget-file-cut", file: "a.md" }]);
    expect((await b.build(child)).warnings).toEqual(warnings);
  });
});
