import { execFileSync } from "node:child_process";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { describeRedis, eventually, startRedis } from "../sessions/harness.ts";
import { openGate, tempFolder, writeFiles } from "../support/catalog.ts";
import { CLI } from "../support/launch.ts";
import { allText } from "../support/prompts.ts";
import { MODEL, openPlatform, USAGE } from "./harness.ts";

const FILES = {
  "agents/support/AGENTS.md": "Refund up to 50 dollars.",
  "agents/support-next/AGENTS.md": "Refund up to 80 dollars, and say why.",
};
const line = (share, agent = "support-next") => ({
  "agents/support/agent.yaml": `rollout: { agent: ${agent}, share: ${share} }`,
});
const keysOf = (count) => Array.from({ length: count }, (_, n) => `agent:support:web:direct:${n}`);

async function open(files = {}, options = {}) {
  const templates = tempFolder({ ...FILES, ...files });
  const gate = await openGate(undefined, { templates, ...options });
  async function edit(more) {
    writeFiles(templates, more);
    await gate.reload();
  }
  return { gate, templates, edit };
}

it("moves a share of 10,000 sessions by updates, the same on each replica, and takes them back with no pin changed", async () => {
  const { gate, templates, edit } = await open({}, { tenantPins: 10_000 });
  const request = { agent: "support", tenant: "acme", model: "gpt-5.6", format: "openai-responses" };
  const keys = keysOf(10_000);
  const receipts = new Map();
  async function round(replica = gate) {
    const [moved, updated, whole] = [new Set(), new Set(), new Set()];
    for (const sessionKey of keys) {
      const reply = await replica.build({ ...request, sessionKey, after: receipts.get(sessionKey) });
      receipts.set(sessionKey, reply.receipt);
      if (reply.builtFrom === "support-next") moved.add(sessionKey);
      if (reply.update.includes(reply.builtFrom === "support" ? "50 dollars" : "80 dollars")) updated.add(sessionKey);
      if (!reply.continued) whole.add(sessionKey);
    }
    return { moved, updated: updated.size, whole: whole.size };
  }
  async function pins() {
    const sessions = await Promise.all(keys.map((key) => gate.getSession(key, { tenant: "acme" })));
    return JSON.stringify(sessions.map(({ mode, source, agent, pinnedAt }) => [mode, source, agent, pinnedAt]));
  }
  await round();
  const pinned = await pins();

  await edit(line(0.1));
  const tenth = await round();
  expect(tenth).toMatchObject({ updated: tenth.moved.size, whole: 0 });
  expect(Math.abs(tenth.moved.size - 1000)).toBeLessThan(100);
  const elsewhere = await round(await openGate(undefined, { templates }));
  expect([elsewhere.moved.symmetricDifference(tenth.moved).size, elsewhere.updated]).toEqual([0, 0]);

  await edit(line(0.5));
  const half = await round();
  expect(Math.abs(half.moved.size - 5000)).toBeLessThan(150);
  expect(half.moved.isSupersetOf(tenth.moved)).toBe(true);
  expect(half).toMatchObject({ updated: half.moved.size - tenth.moved.size, whole: 0 });

  await edit({ "agents/support/agent.yaml": "# No rollout." });
  expect(await round()).toEqual({ moved: new Set(), updated: half.moved.size, whole: 0 });
  expect(await pins()).toBe(pinned);
}, 120_000);

it("chooses by tenant and key, and leaves calls without a key until all have moved", async () => {
  const { gate, edit } = await open(line(0.5));
  const sidesOf = (tenant) =>
    Promise.all(
      keysOf(30).map(async (sessionKey) => (await gate.preview({ agent: "support", tenant, sessionKey })).builtFrom),
    );
  expect(await sidesOf("a")).not.toEqual(await sidesOf("b"));
  await edit(line(0.999999));
  expect((await gate.build({ agent: "support" })).builtFrom).toBe("support");
  await edit(line(1));
  expect((await gate.build({ agent: "support" })).builtFrom).toBe("support-next");
});

it("keeps the agent's own name, mode, notes and disabled tools, and follows edits to either side", async () => {
  const { gate, edit } = await open({
    "agents/support/agent.yaml": `disabledTools: [bash]\n${line(1)["agents/support/agent.yaml"]}`,
    "agents/support/MEMORY.md": "The owner likes tea.",
    "agents/support-next/agent.yaml": "mode: minimal\ndisabledTools: [edit]",
    "agents/support-next/MEMORY.md": "A stale note.",
    "agents/support-next/TOOLS.md": "The owner likes tea.",
  });
  const request = { agent: "support", sessionKey: "agent:support:main", tools: ["read", "edit", "bash"] };
  const reply = await gate.build(request);
  expect(reply).toMatchObject({ builtFrom: "support-next", mode: "full", tools: ["read"] });
  expect(allText(reply)).toMatch(/80 dollars.*likes tea/s);
  expect(allText(reply)).not.toMatch(/support-next|stale|50 dollars/);
  expect(allText(await gate.build({ ...request, audience: "shared", sessionKey: "group" }))).not.toContain("tea.");

  await edit({
    "agents/support/MEMORY.md": "The owner likes milk.",
    "agents/support-next/AGENTS.md": "Refund 90 dollars.",
  });
  const edited = await gate.build(request);
  expect(allText(edited)).toMatch(/90 dollars.*likes milk/s);
  expect(edited.revision).not.toBe(reply.revision);
});

it("sends a whole reply where the model takes no instructions inside its history", async () => {
  const { gate, edit } = await open();
  const request = { agent: "support", sessionKey: "k", model: "gemini-3.1-pro", format: "gemini" };
  const { receipt } = await gate.build(request);
  await edit(line(1));
  expect(await gate.build({ ...request, after: receipt })).toMatchObject({
    continued: false,
    cache: { changed: ["agent"] },
  });
});

describe("a rollout with a fault", () => {
  const RULE = { "rules.yaml": "limit:\n  agents: [support]\n  modes: [full]\n  forbidText: [80 dollars]" };
  it.each([
    ["names no agent", line(1, "typo"), /no agent "typo"/],
    ["names itself", line(1, "support"), /itself/],
    [
      "names a broken agent",
      { ...line(1), "agents/support-next/agent.yaml": "mode: no" },
      /no agent "support-next" that can be loaded/,
    ],
    [
      "names one with a rollout",
      { ...line(1), "agents/support-next/agent.yaml": "rollout: { agent: coder, share: 0 }" },
      /its own/,
    ],
    ["breaks a rule of the agent", { ...line(1), ...RULE }, /rule limit/],
  ])("leaves every session on the agent's own files, and is reported, if it %s", async (_, files, cause) => {
    const { gate } = await open(files, { rules: "rules.yaml" in files });
    const warnings = [{ code: "agent-held-back", message: expect.stringMatching(cause) }];
    expect(await gate.build({ agent: "support", sessionKey: "k" })).toMatchObject({ builtFrom: "support", warnings });
    expect(gate.catalog()).toMatchObject({
      lastError: expect.stringMatching(/support.agent.yaml:1: rollout/),
    });
  });

  it("moves nobody for a mistyped share or a broken edit of the other agent, and all once that agent is deleted", async () => {
    const { gate, edit, templates } = await open(line(1));
    const builtFrom = async () => (await gate.build({ agent: "support", sessionKey: "k" })).builtFrom;
    await edit({ ...line("10%"), "agents/support-next/agent.yaml": "mode: no" });
    expect(gate.catalog().lastError).toMatch(/rollout.share: must be a number from 0 to 1/);
    expect(await builtFrom()).toBe("support-next");
    rmSync(join(templates, "agents/support-next"), { recursive: true });
    await gate.reload();
    expect(await builtFrom()).toBe("support");
  });
});

it("follows the share while it runs, and rolls back when removing the line leaves agent.yaml empty", async () => {
  const { gate, templates } = await open(line(0), { watch: true });
  const builtFrom = async () => (await gate.build({ agent: "support", sessionKey: "k" })).builtFrom;
  writeFiles(templates, line(1));
  await eventually(builtFrom).toBe("support-next");
  writeFiles(templates, { "agents/support/agent.yaml": "" });
  await eventually(builtFrom).toBe("support");
});

it("shows in `promptgate diff`, and in a preview for a tenant's session", async () => {
  const run = (...args) => execFileSync(process.execPath, [CLI, ...args], { encoding: "utf8" });
  const { gate, templates } = await open(line(0.5));
  expect(run("diff", tempFolder(FILES), templates)).toContain("Rollout of support: none -> 0.5 from support-next");
  const sides = await Promise.all(
    ["a", "b", "c", "d", "e", undefined].map(async (tenant) => [
      tenant,
      (await gate.preview({ agent: "support", tenant, sessionKey: "k" })).builtFrom,
    ]),
  );
  const [tenant, builtFrom] = sides.find(([, side]) => side !== sides.at(-1)[1]);
  const flags = ["--templates", templates, "--agent", "support", "--session-key", "k", "--tenant", tenant, "--json"];
  expect(JSON.parse(run("preview", ...flags)).builtFrom).toBe(builtFrom);
});

it("serves a token that may not ask for the other agent", async () => {
  const { as } = await openPlatform([{ name: "narrow", agents: ["support"] }], { ...FILES, ...line(1) });
  expect((await as("narrow")("POST", "/build", { agent: "support" })).body.builtFrom).toBe("support-next");
  expect((await as("narrow")("POST", "/build", { agent: "support-next" })).status).toBe(404);
});

it("labels the two sides of the bill in the metrics", async () => {
  const { as } = await openPlatform([{ name: "whole" }], { ...FILES, ...line(0.5) });
  for (const sessionKey of keysOf(10)) await as("whole")("POST", "/build", { agent: "support", sessionKey });
  const lines = (await as("whole")("GET", "/metrics")).body.match(
    /(?<=^promptgate_reported_calls_total.*built_from=")[\w-]+/gm,
  );
  expect(lines.sort()).toEqual(["support", "support-next"]);
});

function describeStore(optionsOf) {
  it("shows the two sides in the stats, with their bills, and keeps them after the rollback", async () => {
    const options = await optionsOf();
    const { gate, edit, templates } = await open({}, options);
    const build = (sessionKey) => gate.build({ agent: "support", tenant: "acme", sessionKey, model: MODEL });
    await build("before");
    await edit(line(0.3));
    const tokens = { support: [], "support-next": [] };
    for (const key of keysOf(40)) {
      const reply = await build(key);
      tokens[reply.builtFrom].push(reply.tokens.total);
      await gate.reportUsage(reply, USAGE);
    }
    const { rollouts, bill } = await gate.stats({ tenant: "acme" });
    const side = ({ length, 0: mean }) => ({
      builds: length,
      tokens: { mean },
      bill: { reported: { calls: length, dollars: expect.closeTo((bill.reported.dollars * length) / 40, 9) } },
    });
    const sides = {
      agent: "support",
      to: "support-next",
      stayed: side(tokens.support),
      moved: side(tokens["support-next"]),
    };
    expect(bill.reported.dollars).toBeGreaterThan(0);
    expect(rollouts).toMatchObject([{ ...sides, share: 0.3 }]);
    expect((await gate.stats()).rollouts).toEqual([]);

    await edit({ "agents/support/agent.yaml": "# No rollout." });
    await build("after");
    const reader = options.redis ? await openGate(undefined, { templates, ...options }) : gate;
    await eventually(async () => (await reader.stats({ tenant: "acme" })).rollouts).toMatchObject([
      { ...sides, share: null },
    ]);
  });

  it("leaves a child on the side where it began", async () => {
    const options = await optionsOf();
    const { gate, edit, templates } = await open({}, options);
    const child = (sessionKey) => ({ agent: "support", role: "general", sessionKey });
    await gate.build(child("subagent:early"));
    await edit(line(1));
    expect((await gate.build(child("subagent:early"))).builtFrom).toBe("support");
    await gate.build(child("subagent:late"));
    await edit(line(0));
    const reader = options.redis ? await openGate(undefined, { templates, ...options }) : gate;
    expect(await reader.build(child("subagent:late"))).toMatchObject({
      builtFrom: "support-next",
      prompt: { prefix: expect.stringContaining("80 dollars") },
    });
  });
}

describe("in memory", () => describeStore(async () => ({})));
describeRedis("in Redis", () => describeStore(async () => ({ redis: (await startRedis()).url })));
