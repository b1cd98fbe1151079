/**
 * `format-1/` was written by commit 15f8e2f, and must never be edited. It has three agents from `init`, the commands
 * that restore what that release put in Redis, and what it answered.
 */
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { FORMAT } from "../../src/sessions/redis/format.ts";
import { describeRedis, eventually, sharedCluster, startRedis } from "../sessions/harness.ts";
import { openGate } from "../support/catalog.ts";
import commands from "./format-1/redis.json" with { type: "json" };
import replies from "./format-1/replies.json" with { type: "json" };

const folder = join(import.meta.dirname, "format-1");
const templates = join(folder, "catalog");
const CHAT = "agent:split:main";

it("a catalog of format 1 keeps its rules, and loses no text", async () => {
  const gate = await openGate(undefined, { templates, rules: true });
  const prefixOf = async (agent, mode) => (await gate.render({ agent, mode })).prefix;
  const read = (path) => readFileSync(join(folder, path), "utf8").trim();
  expect(gate.catalog()).toMatchObject({ warnings: [], lastError: null });
  expect(await prefixOf("split")).toBe(read("prompt.md"));
  expect((await prefixOf("split", "minimal")).match(/^## .*/gm)).toEqual(["## Safety"]);
  expect(await prefixOf("linked")).toContain(read("workspace/AGENTS.md"));
  expect(await prefixOf("linked")).toContain("tides (skills/tides/SKILL.md): Look up high and low water.");
  expect(await prefixOf("starter")).toContain(read("catalog/agents/starter/AGENTS.md").split("\n").at(-1));
  expect(await prefixOf("starter", "task")).toContain("# Reports");
});

async function restore() {
  const redis = await startRedis();
  for (const command of commands) {
    await redis.command(...command);
    if (command[0] === "HSET") await redis.command("EXPIRE", command[1], "3600");
  }
  const gate = await openGate(undefined, { templates, redis: redis.url });
  return { redis, gate };
}

describeRedis("Redis records of format 1", () => {
  it("give the sessions and the stats that they gave", async () => {
    const { gate } = await restore();
    const sorted = async () => (await gate.listSessions()).sessions.toSorted((a, b) => (a.key < b.key ? -1 : 1));
    await eventually(sorted).toMatchObject(replies.sessions);
    for (const session of replies.sessions) expect(await gate.getSession(session.key)).toMatchObject(session);
    await expect(gate.getSession("released")).rejects.toMatchObject({ code: "unknown-session" });
    const { since, modes, runKinds, agents, changes, prefixes } = replies.stats;
    const counts = prefixes.map(({ key, builds, tokens, warmShare }) => ({ key, builds, tokens, warmShare }));
    await eventually(() => gate.stats()).toMatchObject({ since, modes, runKinds, agents, changes, prefixes: counts });
  });

  it("keep their ledger, which an older replica may still write, apart from the new counts", async () => {
    const { redis, gate } = await restore();
    const before = await redis.command("GET", "promptgate:stats:1");
    await gate.build({ agent: "split" });
    expect((await gate.stats()).modes.full.builds).toBe(replies.stats.modes.full.builds + 1);
    expect(await redis.command("GET", "promptgate:stats:1")).toBe(before);
  });

  it("hold a session to its manual pin, and a child to its parent's plan and tools", async () => {
    const { gate } = await restore();
    const job = { agent: "split", sessionKey: "agent:split:cron:digest" };
    await eventually(() => gate.build(job)).toMatchObject({ mode: "minimal", source: "pin", warnings: [] });
    const child = await gate.build({ agent: "coder", role: "general", parent: CHAT, tools: ["read", "edit", "bash"] });
    expect(child.removedTools).toEqual([
      { name: "bash", reason: "parent-lacks" },
      { name: "edit", reason: "plan" },
    ]);
  });

  it("give a child its saved text, whatever was edited since", async () => {
    const { redis } = await restore();
    const edited = await openGate({ "agents/linked/AGENTS.md": "Edited." }, { redis: redis.url });
    const { request, prompt, tools } = replies.child;
    await eventually(() => edited.build(request)).toMatchObject({
      prompt,
      tools,
      cache: { changed: [] },
      warnings: [],
    });
  });

  it("are written back in the newest format, with their history", async () => {
    const { redis, gate } = await restore();
    const before = replies.sessions.find(({ key }) => key === CHAT);
    await gate.build({ agent: "split", sessionKey: CHAT });
    await eventually(() => redis.command("HGET", `promptgate:session:${CHAT}`, "format")).toBe(String(FORMAT));
    const other = await openGate(undefined, { templates, redis: redis.url });
    expect(await other.getSession(CHAT)).toMatchObject({ pinnedAt: before.pinnedAt, changes: [...before.changes, {}] });
  });
});

describeRedis("Redis records of format 1, copied into a cluster", () => {
  const cluster = sharedCluster();

  it("give the sessions, the stats and the saved text that they gave", async () => {
    for (const command of commands) {
      const node = cluster.primaries[cluster.shardOf(command[1])];
      await node.command(...command);
      await node.command("EXPIRE", command[1], "3600");
    }
    const gate = await openGate(undefined, { templates, redis: cluster.url });
    const sorted = async () => (await gate.listSessions()).sessions.toSorted((a, b) => (a.key < b.key ? -1 : 1));
    await eventually(sorted).toMatchObject(replies.sessions);
    const { since, modes, runKinds, agents, changes } = replies.stats;
    await eventually(() => gate.stats()).toMatchObject({ since, modes, runKinds, agents, changes });
    const { request, prompt, tools } = replies.child;
    await eventually(() => gate.build(request)).toMatchObject({ prompt, tools, warnings: [] });
  });
});
