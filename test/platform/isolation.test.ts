import * as fc from "fast-check";
import { describe, expect, it, onTestFinished } from "vitest";
import { splitName, storedName } from "../../src/engine/stored-name.ts";
import { describeRedis, eventually, sharedCluster, startRedis } from "../sessions/harness.ts";
import { openGate } from "../support/catalog.ts";
import { megabytesKeptBy } from "../support/heap.ts";
import { numberedLines } from "../support/prompts.ts";
import { MODEL, OPERATIONS, openPlatform } from "./harness.ts";

/** Joined in any plain way, some of these tenants and keys would be one name. The last tenant is the default one. */
const TENANTS = ["a", "a:b", "A", undefined];
const KEYS = ["c", "b:c", "a:b:c", "\x1fa\x1fc", "agent:x:main", "cron:c"];
const ownAgent = (tenant) => `own-${TENANTS.indexOf(tenant)}`;
const tokenOf = (tenant) => `token-${TENANTS.indexOf(tenant)}`;
const LONG = numberedLines("Shared", 300);

const sometimes = (...values) => fc.constantFrom(undefined, undefined, ...values);
const STEPS = await fc.sample(
  fc.record({
    tenant: fc.constantFrom(...TENANTS),
    seconds: fc.constantFrom(1, 20, 200),
    operation: fc.oneof(
      fc.constant("build"),
      fc.constantFrom(...Object.keys(OPERATIONS).filter((id) => id !== "metrics")),
    ),
    continues: fc.boolean(),
    request: fc.record({
      agent: fc.constantFrom("common", "common", "own", "own-1", "missing", {
        id: "inline",
        files: [{ path: "AGENTS.md", content: LONG }],
      }),
      sessionKey: fc.constantFrom(...KEYS),
      mode: sometimes("task", "minimal"),
      audience: sometimes("shared"),
      role: sometimes(undefined, "explorer"),
      parent: sometimes(undefined, undefined, "c", "b:c"),
      tools: sometimes(["read"], ["read", "edit"]),
      context: sometimes({ environment: { cwd: "/a" } }, { memory: "Likes tea." }),
      historyTokens: sometimes(3000, 6000),
    }),
  }),
  { seed: 16, numRuns: 1200 },
);

/** Dollars reach Redis in batches, and the last bit of a sum depends on where those end. */
const rounded = (body) => JSON.parse(JSON.stringify(body, (_, it) => (typeof it === "number" ? Math.fround(it) : it)));

/** Runs the steps of these tenants on a new service, whose catalog has no agent of any other. */
async function repliesOf(tenants, options) {
  let now = Date.UTC(2027, 0, 1);
  const entries = tenants.map((tenant) => ({
    name: tokenOf(tenant),
    tenant,
    agents: ["common", "inline", ownAgent(tenant)],
  }));
  const files = {
    "agents/common/AGENTS.md": LONG,
    ...Object.fromEntries(tenants.map((tenant) => [`agents/${ownAgent(tenant)}/AGENTS.md`, `Serve ${tenant}.`])),
  };
  const { as } = await openPlatform(entries, files, { ...options, clock: () => now });
  const replies = new Map(tenants.map((tenant) => [tenant, []]));
  const receipts = new Map();
  for (const { tenant, seconds, operation, continues, request } of STEPS) {
    now += seconds * 1000;
    if (!tenants.includes(tenant)) continue;
    const agent = request.agent === "own" ? ownAgent(tenant) : request.agent;
    const session = JSON.stringify([tenant, request.sessionKey]);
    const after = continues ? receipts.get(session) : undefined;
    const fields = { ...request, agent, after, model: MODEL, format: "anthropic", retention: "auto" };
    const { status, body } = await as(tokenOf(tenant))(...OPERATIONS[operation].call(fields, receipts.get(session)));
    if (operation === "build" && status === 200) receipts.set(session, body.receipt);
    // Whoever speaks for the default tenant is the operator, who is meant to see the names.
    if (tenant === undefined && operation === "stats") body.tenants = [];
    // Redis walks its keys in an order of its own.
    if (tenant === undefined) body.sessions?.sort((a, b) => (a.key < b.key ? -1 : 1));
    replies.get(tenant).push({ operation, status, body: rounded(body) });
  }
  return replies;
}

async function expectIsolation(optionsOf) {
  const together = await repliesOf(TENANTS, await optionsOf());
  for (const tenant of TENANTS) {
    const replies = together.get(tenant);
    const answered = new Set(replies.flatMap(({ operation, status }) => (status < 300 ? operation : [])));
    expect(new Set(Object.keys(OPERATIONS)).difference(answered)).toEqual(new Set(["metrics"]));
    const alone = (await repliesOf([tenant], await optionsOf())).get(tenant);
    for (const [at, reply] of replies.entries()) expect(reply).toEqual(alone[at]);
  }
}

it("gives a tenant the same replies on every route, whether or not others use the service", async () => {
  await expectIsolation(() => ({ maxPins: 3, tenantPins: 3 }));
}, 120_000);

it("gives each pair of tenant and key a stored name of its own", async () => {
  const text = (...units) => fc.string({ unit: fc.constantFrom(...units), maxLength: 5 });
  await fc.assert(
    fc.property(text("a", ":"), text("a", ":", "\x1f"), (tenant, key) => {
      expect(splitName(storedName(tenant, key))).toEqual({ tenant, key });
    }),
    { seed: 16, numRuns: 500 },
  );
});

async function listAll(gate, tenant) {
  const [keys, cursors] = [[], []];
  for (let cursor: string | null | undefined; cursor !== null; cursors.push(cursor)) {
    const page = await gate.listSessions({ tenant, cursor });
    keys.push(...page.sessions.map(({ key }) => key));
    cursor = page.cursor;
  }
  return { keys: [...new Set(keys)].sort(), cursors };
}

function describeStore(optionsOf) {
  it("keeps a tenant's pin, parent's tools and child's text through another's flood", async () => {
    const options = { ...(await optionsOf()), maxPins: 20, tenantPins: 20 };
    const gate = await openGate(undefined, options);
    const quiet = { tenant: "quiet", agent: "coder", tools: ["read", "grep"] };
    const child = { ...quiet, sessionKey: "subagent:1", role: "explorer", parent: "chat" };
    await gate.build({ ...quiet, sessionKey: "chat", mode: "task" });
    await gate.build({ ...child, context: { environment: { cwd: "/first" } } });

    for (const tenant of ["loud", undefined]) {
      for (let n = 0; n < 90; n++) {
        const tools = Array.from({ length: 900 }, (_, at) => `${n}-${at}-`.padEnd(200, "x"));
        await gate.build({ tenant, agent: "coder", mode: "none", sessionKey: `k${n}` });
        await gate.build({ tenant, agent: "coder", sessionKey: `chat-${n}`, tools });
        await gate.pinSession(`subagent:${n}`, "task", { tenant });
      }
      await eventually(async () => (await listAll(gate, tenant)).keys.length).toBe(40);
    }
    const other = options.redis ? await openGate(undefined, options) : gate;
    expect((await other.getSession("chat", { tenant: "quiet" })).mode).toBe("task");
    expect(JSON.stringify((await other.build(child)).prompt)).toContain("/first");
  }, 120_000);

  it("pages through one tenant's sessions, and lists none of them for a cursor in another's hands", async () => {
    const gate = await openGate(undefined, await optionsOf());
    const keys = Array.from({ length: 300 }, (_, n) => `${n % 3 ? "chat" : "cron"}:${n}`).sort();
    for (const key of keys) await gate.pinSession(key, "task", { tenant: "a" });
    await gate.pinSession("own", "task", { tenant: "a:b" });
    const listed = await listAll(gate, "a");
    expect(listed.keys).toEqual(keys);
    expect(await listAll(gate, "a:b")).toEqual({ keys: ["own"], cursors: [null] });
    expect((await listAll(gate, undefined)).keys).toEqual([]);
    const { sessions } = await gate.listSessions({ tenant: "a:b", cursor: listed.cursors[0] });
    expect(sessions.filter(({ key }) => key !== "own")).toEqual([]);
  });
}

describe("in memory", () => describeStore(async () => ({})));

describeRedis("in Redis", () => {
  const optionsOf = async () => ({ redis: (await startRedis()).url });
  describeStore(optionsOf);

  it("gives a tenant the same replies on every route, whether or not others use the service", async () => {
    await expectIsolation(optionsOf);
  }, 120_000);

  it("shows each tenant's stats, and the list of tenants, on a replica that has served none", async () => {
    const options = await optionsOf();
    const first = await openGate(undefined, options);
    for (const tenant of ["a", "a", "b", undefined]) await first.build({ agent: "coder", tenant });
    await first.close();
    const second = await openGate(undefined, options);
    const buildsOf = async (tenant) => (await second.stats({ tenant })).modes.full.builds;
    expect(await Promise.all(["a", "b", "c", undefined].map(buildsOf))).toEqual([2, 1, 0, 1]);
    expect((await second.stats()).tenants).toEqual(["a", "b"]);
  });

  it("writes each tenant's pins back after an empty restart", async () => {
    const redis = await startRedis();
    const gate = await openGate(undefined, { redis: redis.url });
    await gate.pinSession("cron:k", "task", { tenant: "a" });
    await gate.pinSession("cron:k", "minimal");
    await redis.restart();
    const other = await openGate(undefined, { redis: redis.url });
    const modesOf = async (tenant) => (await other.listSessions({ tenant })).sessions.map(({ mode }) => mode);
    await eventually(() => Promise.all(["a", "b", undefined].map(modesOf))).toEqual([["task"], [], ["minimal"]]);
  });
});

describeRedis("in a Redis cluster", () => {
  const cluster = sharedCluster();
  describeStore(async () => ({ redis: cluster.url }));

  it("keeps stats apart, and lists what it can of a tenant's sessions while a shard is frozen", async () => {
    const gate = await openGate(undefined, { redis: cluster.url });
    for (let n = 0; n < 30; n++) await gate.build({ agent: { id: `bot-${n}` }, tenant: "a", sessionKey: `{k}${n}` });
    await gate.build({ agent: "coder" });
    const other = await openGate(undefined, { redis: cluster.url });
    const buildsOf = async (tenant) => (await other.stats({ tenant })).modes.full.builds;
    await eventually(() => Promise.all(["a", "b", undefined].map(buildsOf))).toEqual([30, 0, 1]);
    await eventually(async () => (await listAll(other, "a")).keys.length).toBe(30);

    cluster.primaries[0].freeze();
    onTestFinished(cluster.primaries[0].thaw);
    const { sessions, partial } = await other.listSessions({ tenant: "a" });
    expect([sessions.length > 0, sessions.length < 30, partial]).toEqual([true, true, true]);
  });
});

describe("the number of tenants", () => {
  it("is bounded: a new one is refused until another's pins have expired, unless it has a token", async () => {
    let now = 0;
    const entries = [{ name: "whole" }, { name: "d", tenant: "d" }];
    const { as } = await openPlatform(entries, undefined, { maxTenants: 2, pinTtlSeconds: 60, clock: () => now });
    const build = async (tenant, token = "whole") =>
      (await as(token)("POST", "/build", { agent: "coder", tenant })).status;
    expect([await build("a"), await build("b"), await build("c"), await build("a"), await build("d", "d")]).toEqual([
      200, 200, 400, 200, 200,
    ]);
    expect((await as("whole")("PUT", "/sessions/k?tenant=c", { mode: "task" })).body.code).toBe("limit-exceeded");
    now = 61_000;
    expect([await build("a"), await build("c")]).toEqual([200, 200]);
    expect((await as("whole")("GET", "/stats")).body.tenants).toEqual(["a", "c"]);
  });

  it("costs little memory: a thousand share one agent's prefix", async () => {
    const gate = await openGate({ "agents/big/AGENTS.md": numberedLines("Big", 2000) });
    const build = (n) => gate.build({ tenant: `t${n}`, agent: "big", sessionKey: "k", model: MODEL });
    await build(0);
    const kept = await megabytesKeptBy(async () => {
      for (let n = 1; n < 1000; n++) expect((await build(n)).cache.memoized).toBe(false);
    });
    expect(kept).toBeLessThan(50);
    expect((await build(1)).cache.memoized).toBe(true);
  });
});
