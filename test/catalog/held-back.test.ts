import { rmSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { promptgate } from "../cli/harness.ts";
import { type Files, openGate, tempFolder, writeFiles } from "../support/catalog.ts";
import { postJson } from "../support/launch.ts";
import { startServer } from "../support/server.ts";
import { eventually, faultsIn, section, under } from "./harness.ts";

const RULES = { "rules.yaml": "refunds: { agents: [b], modes: [full], requireText: [Never refund] }" };
const SOUND_B = {
  "agent.yaml": "name: B",
  "AGENTS.md": "Never refund.",
  "HEARTBEAT.md": "Look at the queue.",
  "sections/own.md": section("Own words."),
};
const CATALOG = { ...RULES, "agents/a/SOUL.md": "Calm.", ...under("agents/b", SOUND_B) };
const TYPO = { "agents/b/agent.yaml": "name: B\nmode: minmal" };

const BREAKAGES: [name: string, files: Files, place: string][] = [
  ["a file that is not text", { "HEARTBEAT.md": Buffer.from("Café.", "latin1") }, "agents/b/HEARTBEAT.md:1: "],
  ["a typo in agent.yaml", { "agent.yaml": "name: B\nmode: minmal" }, "agents/b/agent.yaml:2: "],
  ["a section that does not parse", { "sections/own.md": section("{% if") }, "agents/b/sections/own.md:4: "],
  ["a runaway section", { "sections/own.md": section("{{ (1..90000000) }}") }, "agents/b/sections/own.md:4: "],
  ["a breach of a rule", { "AGENTS.md": "Refund freely." }, "rules.yaml:1: rule refunds"],
];

async function open(files: Files) {
  const templates = tempFolder(files);
  const news: string[] = [];
  const onReload = (result) => void news.push("revision" in result ? "loaded" : "fault");
  const gate = await openGate(undefined, { templates, rules: true, onReload });
  return {
    gate,
    news,
    templates,
    prefix: async (agent: string, more = {}) => (await gate.render({ agent, ...more })).prefix,
    async edit(more: Files) {
      writeFiles(templates, more);
      await gate.reload();
    },
  };
}

it("of 50 agents, one broken in five ways in turn holds back no edit to the others, and no start", async () => {
  const others = Array.from({ length: 49 }, (_, n) => `agent-${n}`);
  const souls = (word: string) => Object.fromEntries(others.map((id) => [`agents/${id}/SOUL.md`, `${word} ${id}.`]));
  const folder = tempFolder({ ...RULES, ...souls("First"), ...under("agents/b", SOUND_B) });
  const old = await startServer(["--templates", folder]);
  const post = ({ url }, agent: string) => postJson(`${url}/build`, { agent });
  const build = async (server, agent: string) => (await post(server, agent)).json();
  const get = async ({ url }, path: string) => (await fetch(url + path)).text();
  const { prompt } = await build(old, "b");

  for (const [round, [, broken, place]] of BREAKAGES.entries()) {
    writeFiles(folder, under("agents/b", { ...SOUND_B, ...broken }));
    await eventually(() => get(old, "/catalog")).toContain(place);
    writeFiles(folder, souls(`Round-${round}`));
    for (const id of others)
      await eventually(() => build(old, id)).toMatchObject({
        prompt: { prefix: expect.stringContaining(`Round-${round} ${id}.`) },
        warnings: [],
      });
    const warnings = [{ code: "agent-held-back", agent: "b", message: expect.stringContaining(place) }];
    expect(await build(old, "b")).toMatchObject({ prompt, warnings });

    const fresh = await startServer(["--templates", folder]);
    expect((await build(fresh, "agent-48")).prompt).toEqual((await build(old, "agent-48")).prompt);
    const refusal = await post(fresh, "b");
    expect(refusal.status).toBe(503);
    expect(await refusal.json()).toEqual({ code: "agent-unavailable", message: expect.stringContaining(place) });

    for (const [server, serving] of [
      [old, "last-good"],
      [fresh, "nothing"],
    ] as const) {
      const catalog = JSON.parse(await get(server, "/catalog"));
      expect(catalog).toMatchObject({ heldBack: [{ agent: "b", serving }], lastError: expect.stringContaining(place) });
      expect(catalog.agents.includes("b")).toBe(serving === "last-good");
      const metrics = await get(server, "/metrics");
      expect(metrics).toContain(`promptgate_agent_held_back{agent="b",serving="${serving}"} 1`);
      expect(metrics).toContain("promptgate_catalog_failing 1");
      const logged = server.output().match(/.*agent held back.*/g) ?? [];
      expect(JSON.parse(logged.at(-1) ?? "")).toMatchObject({ level: 50, faults: catalog.heldBack[0].faults });
    }
    await fresh.stop();
  }

  writeFiles(folder, under("agents/b", SOUND_B));
  await eventually(async () => (await build(old, "b")).warnings).toEqual([]);
  expect(JSON.parse(await get(old, "/catalog"))).toMatchObject({ heldBack: [], lastError: null });
  expect(await get(old, "/metrics")).not.toContain("promptgate_agent_held_back{");
}, 180_000);

describe("an agent with a fault", () => {
  it("has the warning in every kind of reply, and an inline agent of its id has none", async () => {
    const { gate, edit, templates } = await open(CATALOG);
    await edit(TYPO);
    const warnings = [{ code: "agent-held-back", file: join(templates, "agents/b/agent.yaml"), line: 2 }];
    for (const call of [gate.resolve, gate.build, gate.preview, gate.render]) {
      expect(await call({ agent: "b", sessionKey: "k" })).toMatchObject({ warnings });
      expect(await call({ agent: { id: "b" } })).toMatchObject({ warnings: [] });
    }
  });

  it("from the start leaves no pin, and is served once it is mended", async () => {
    const { gate, edit, prefix } = await open({ ...CATALOG, ...TYPO });
    await expect(gate.resolve({ agent: "b", sessionKey: "k" })).rejects.toMatchObject({ code: "agent-unavailable" });
    await expect(gate.getSession("k")).rejects.toMatchObject({ code: "unknown-session" });
    await edit(CATALOG);
    expect(await prefix("b")).toContain("Never refund.");
  });

  it("is not replaced by the sample of its id", async () => {
    const { gate } = await open({ ...CATALOG, "agents/assistant/agent.yaml": "tols: []" });
    await expect(gate.build({ agent: "assistant" })).rejects.toMatchObject({ code: "agent-unavailable" });
  });

  it("can be deleted", async () => {
    const { gate, templates } = await open({ ...CATALOG, "agents/c/agent.yaml": "tols: []" });
    rmSync(join(templates, "agents/c"), { recursive: true });
    await gate.reload();
    expect(gate.catalog()).toMatchObject({ heldBack: [], lastError: null });
  });

  it("may own the section that a rule forbids", async () => {
    const { gate } = await open({ ...CATALOG, ...TYPO, "rules.yaml": "brief: { modes: [none], forbid: [own] }" });
    expect(gate.catalog().lastError).toMatch(/^\S+agent.yaml:2: [^\n]+$/);
  });

  it("stays alone even if its section is too deep to parse", async () => {
    const deep = section(`${"{% if plan %}".repeat(20_000)}${"{% endif %}".repeat(20_000)}`);
    const { gate } = await open({ ...CATALOG, "agents/b/sections/own.md": deep });
    expect(gate.catalog()).toMatchObject({ agents: ["a", "assistant", "coder"], heldBack: [{ agent: "b" }] });
  });

  it("is told to onReload once, apart from the revisions", async () => {
    const { edit, news } = await open(CATALOG);
    await edit(TYPO);
    await edit({});
    expect(news).toEqual(["fault"]);
    await edit({ "agents/a/SOUL.md": "Bold." });
    await edit({ "agents/b/agent.yaml": SOUND_B["agent.yaml"] });
    expect(news).toEqual(["fault", "loaded", "loaded"]);
  });

  it("stops a command only if that is about it", async () => {
    const cwd = tempFolder({ ...CATALOG, ...TYPO, "before/README.md": "" });
    const run = (...args: string[]) => promptgate(args, { cwd });
    expect(await run("preview", "--templates", ".", "--agent", "a")).toMatchObject({ exitCode: 0 });
    const refused = { exitCode: 1, stderr: expect.stringMatching(/^error: agents\/b\/agent.yaml:2: /) };
    expect(await run("preview", "--templates", ".", "--agent", "b")).toMatchObject(refused);
    expect(await run("diff", "before", ".")).toMatchObject(refused);
  });
});

describe("an edit to the shared templates", () => {
  it("reaches an agent that is held back", async () => {
    const { gate, edit, prefix } = await open(CATALOG);
    await edit({ ...TYPO, "agents/b/AGENTS.md": "Never refund. Unseen." });
    await edit({ "sections/x.md": section("New for all."), "tools.yaml": "edit: [scribble]" });
    expect(await prefix("b")).toContain("New for all.");
    expect(await prefix("b")).not.toContain("Unseen.");
    expect((await gate.build({ agent: "b", plan: true, tools: ["scribble"] })).removedTools).toHaveLength(1);
  });

  it("that its last good files do not fit leaves it on the old templates, whole, until one does", async () => {
    const role = (text: string) => ({ "roles/r.md": `---\naccess: all\n---\n${text}` });
    const { templates, edit, prefix } = await open({
      ...CATALOG,
      ...role("Old role."),
      "sections/x.md": section("Old text."),
      "agents/b/agent.yaml": "omit: [y]",
      "sections/y.md": section("Y."),
    });
    const before = await prefix("b", { role: "r" });
    await edit(TYPO);
    rmSync(join(templates, "sections/y.md"));
    await edit({ ...role("New role."), "sections/x.md": section("New text.") });
    expect(await prefix("a", { role: "r" })).toMatch(/New role\.[\s\S]*New text\./);
    // With other tools, so that no memo answers.
    expect(await prefix("b", { role: "r", tools: ["read"] })).toMatch(/Old role\.[\s\S]*Old text\./);
    expect(await prefix("b", { role: "r" })).toBe(before);

    await edit({ "sections/y.md": section("Y again.") });
    expect(await prefix("b", { role: "r" })).toMatch(/New role\.[\s\S]*New text\./);
  });

  it("that one agent alone breaks a rule of holds back that agent", async () => {
    const { gate, edit, prefix } = await open(CATALOG);
    await edit({ "rules.yaml": "mild: { forbidText: [Never refund] }", "sections/x.md": section("New for all.") });
    expect(gate.catalog().heldBack).toMatchObject([{ agent: "b", serving: "last-good" }]);
    expect(await prefix("a")).toContain("New for all.");
    expect(await prefix("b")).not.toContain("New for all.");
  });

  const OWN_SAMPLES = { "agents/assistant/agent.yaml": "workspace: .", "agents/coder/agent.yaml": "workspace: ." };
  it.each<[string, Files, Files]>([
    ["does not parse", {}, { "sections/x.md": section("{% if") }],
    ["fails when it is rendered", {}, { "sections/x.md": section("{{ tool.shell }}") }],
    ["breaks a rule", { "agents/a/agent.yaml": "omit: [safety]" }, { "sections/safety.md": section("Careful.") }],
    ["breaks a rule, with no sample left", OWN_SAMPLES, { "sections/safety.md": section("Careful.") }],
  ])("that %s refuses the whole catalog", async (_, more, bad) => {
    const { gate, edit, prefix } = await open({ ...CATALOG, ...more });
    const { revision } = gate.catalog();
    await edit({ ...bad, ...TYPO, "agents/a/SOUL.md": "Bold." });
    expect(gate.catalog().revision).toBe(revision);
    expect(gate.catalog().lastError).toMatch(/sections\/\w+.md:\d: .*\n.*agent.yaml:2: /);
    expect(await prefix("a")).toContain("Calm.");
    expect(await faultsIn({ ...CATALOG, ...more, ...bad })).toEqual([expect.stringMatching(/^sections\//)]);
  });
});

it("does not start if no agent of the operator's is sound, and names each fault", async () => {
  const folder = tempFolder({ ...TYPO, "agents/a/agent.yaml": "tols: []" });
  await expect(startServer(["--templates", folder])).rejects.toThrow(
    /exited with 1: error: .*agents\/a\/agent.yaml:1: .*\nerror: .*agents\/b\/agent.yaml:2: /,
  );
});
