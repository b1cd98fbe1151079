import { describe, expect, it } from "vitest";
import { MODES } from "../../src/contract/codes.ts";
import { openGate } from "../support/catalog.ts";
import { allText, EVERY_TOOL, filesOf, includedIds, numberedSkills } from "../support/prompts.ts";

const files = {
  "SOUL.md": "Dry wit.",
  "AGENTS.md": "Be brief.\n\n## Red lines\n\nSpend nothing.",
  "TEAM.md": "Two agents.",
  "USER.md": "Likes tea.",
  "HEARTBEAT.md": "- Check the queue.",
};
const skills = ["pinned", "loose"].map((name) => ({ name, description: `The ${name} one.` }));
const agent = { id: "a", files: filesOf(files), skills, pinnedSkills: ["pinned"] };
const context = {
  files: filesOf({ "api/AGENTS.md": "Use tabs." }),
  skills: [{ name: "sent", description: "From the caller." }],
  memory: "Last time it rained.",
  environment: { cwd: "/srv" },
  now: "Saturday",
  notes: "Hurry.",
};
const everything = { agent, context, tools: EVERY_TOOL, audience: "private", mode: "full" };

const words = (text) => text.trim().split(/\s+/).sort();
const ALWAYS = "identity safety tooling environment now notes";
const WORK = `${ALWAYS} persona model execution-bias runtime editing shell questions code-intelligence web delegation
  skills memory-guide instructions project session-skills memory private`;
const TABLE = {
  full: `${WORK} style tool-call-style team`,
  task: WORK,
  minimal: `${ALWAYS} pinned-skills boundaries`,
  none: "identity",
};

const without = (...names) => ({ tools: EVERY_TOOL.filter((name) => !names.includes(name)) });
const lacking = (name) => ({ agent: { ...agent, files: agent.files.filter(({ path }) => path !== name) } });
const unsent = (field) => ({ context: { ...context, [field]: null } });

describe("the built-in sections", () => {
  it.each(MODES)("in %s are those of the table", async (mode) => {
    const gate = await openGate();
    expect((await includedIds(gate, { ...everything, mode })).sort()).toEqual(words(TABLE[mode]));
  });

  it.each([
    [{ role: "general" }, "role", ["full", "task", "minimal"]],
    [{ plan: true }, "plan", MODES],
    [{ unattended: true }, "unattended", ["full", "task", "minimal"]],
    [{ runKind: "heartbeat" }, "heartbeat", ["full", "task", "minimal"]],
    [{ runKind: "cron" }, "heartbeat", []],
    [{ runKind: "cron" }, "unattended", ["full", "task", "minimal"]],
  ])("with %j have %s in %j", async (fields, id, modes) => {
    const gate = await openGate();
    for (const mode of MODES)
      expect((await includedIds(gate, { ...everything, ...fields, mode })).includes(id), mode).toBe(
        modes.includes(mode),
      );
  });

  it.each([
    ["editing", without("edit")],
    ["shell", without("bash")],
    ["questions", without("ask_user")],
    ["code-intelligence", without("lsp")],
    ["web", without("web_search", "web_fetch")],
    ["delegation", without("spawn_agent")],
    ["memory-guide", without("memory_search")],
    [
      "tooling execution-bias tool-call-style editing shell questions code-intelligence web delegation memory-guide",
      { tools: [] },
    ],
    ["persona", lacking("SOUL.md")],
    ["instructions", lacking("AGENTS.md")],
    ["team", lacking("TEAM.md")],
    ["private", lacking("USER.md")],
    ["private", { audience: null }],
    ["skills", { agent: { ...agent, skills: [] } }],
    ["project", unsent("files")],
    ["session-skills", unsent("skills")],
    ["memory", unsent("memory")],
    ["environment", unsent("environment")],
    ["now", unsent("now")],
    ["notes", unsent("notes")],
    ["memory now notes", { context: { ...context, memory: " \n", now: "\t", notes: "\r\n" } }],
    ["persona model style questions delegation private memory", { role: "general" }],
  ])("lose %s, and no other, without what that needs (%#)", async (lost, fields) => {
    const gate = await openGate();
    const ids = await includedIds(gate, { ...everything, ...fields });
    expect(words(TABLE.full).filter((id) => !ids.includes(id))).toEqual(words(lost));
  });

  it("lie in the layers of the table, with the restrictions last in the prefix", async () => {
    const gate = await openGate();
    const { sections } = await gate.preview(everything);
    const idsIn = (name) => sections.filter(({ layer }) => layer === name).map(({ id }) => id);
    expect(idsIn("session").sort()).toEqual(words("project session-skills memory private environment"));
    expect(idsIn("turn").sort()).toEqual(words("heartbeat now notes"));
    expect([idsIn("prefix")[0], ...idsIn("prefix").slice(-2)]).toEqual(["identity", "plan", "unattended"]);
  });

  it("come to one line in none", async () => {
    const gate = await openGate();
    const { prompt } = await gate.build({ ...everything, agent: { ...agent, name: "Quill" }, mode: "none" });
    expect(prompt).toEqual({ prefix: expect.stringMatching(/^.*Quill.*$/), session: "", turn: "" });
  });

  it("list the skills that are not pinned only where no tool can search for them", async () => {
    const gate = await openGate();
    const listed = async (fields) =>
      (await gate.build({ ...everything, ...fields })).prompt.prefix.match(/(?<=: The )\w+(?= one\.$)/gm);
    expect(await listed({})).toEqual(["pinned"]);
    expect(await listed(without("skill_search"))).toEqual(["pinned", "loose"]);
    expect(await listed({ ...without("skill_search"), mode: "minimal" })).toEqual(["pinned"]);
  });

  it("carry only the owner's limits into minimal", async () => {
    const gate = await openGate();
    const { prompt } = await gate.build({ ...everything, mode: "minimal" });
    expect(prompt.prefix).toContain("Spend nothing.");
    expect(prompt.prefix).not.toMatch(/Be brief|Dry wit|skill_search/);
  });

  it("leave a cron run its skills, safety and execution bias", async () => {
    const gate = await openGate();
    const request = { agent: { id: "a", skills: numberedSkills(1) }, sessionKey: "cron:x", tools: ["read"] };
    expect(await includedIds(gate, request)).toEqual(expect.arrayContaining(["skills", "safety", "execution-bias"]));
    expect((await gate.build(request)).prompt.prefix).toContain("skill-000");
  });

  it("name no absent tool, and leave no empty heading", async () => {
    const gate = await openGate();
    const agent = { id: "a", skills: numberedSkills(2), pinnedSkills: ["skill-000"] };
    const distinctive = new RegExp(EVERY_TOOL.filter((name) => !["read", "edit"].includes(name)).join("|"), "i");
    for (const model of gate.catalog().variants) {
      for (const mode of MODES) {
        for (const tools of [["fetch_url"], []]) {
          const text = allText(await gate.build({ agent, model, mode, tools })).trimEnd();
          const quoted = [...text.matchAll(/`([^`\n]*)`/g)].map(([, name]) => name);
          expect(quoted).toEqual(mode === "full" || mode === "task" ? tools : []);
          expect(text).not.toMatch(distinctive);
          expect(text).not.toMatch(/(?:^|\n)# .*(?:\n+# |$)/);
        }
      }
    }
  });
});

describe("a gate", () => {
  const gated = (when) => ({
    id: "a",
    sections: [{ id: "x", title: "Extra", modes: ["full", "task"], layer: "turn", when, text: "Extra text." }],
  });

  it.each([
    [{}, { mode: "task" }, { mode: "minimal" }, "mode"],
    [{ anyTool: ["shell", "lsp"] }, { tools: ["exec"] }, { tools: ["read"] }, "needs-tool"],
    [{ anyTool: ["*"] }, { tools: ["crm"] }, { tools: ["crm"], plan: true }, "needs-tool"],
    [{ allTools: ["shell", "lsp"] }, { tools: ["exec", "lsp"] }, { tools: ["exec"] }, "needs-tool"],
    [{ plan: false }, {}, { plan: true }, "plan"],
    [{ unattended: true }, { unattended: true }, {}, "unattended"],
    [{ child: true }, { role: "general" }, { runKind: "subagent" }, "child"],
    [{ variants: ["claude"] }, { model: "claude-opus-5-5" }, { model: "gpt-5" }, "variant"],
    [{ variants: ["fallback"] }, {}, { model: "gpt-5" }, "variant"],
    [{ audiences: ["shared"] }, { audience: "shared" }, {}, "audience"],
    [{ runKinds: ["cron"] }, { runKind: "cron" }, { runKind: "subagent" }, "run-kind"],
  ])("of %j opens for %j and not for %j", async (when, open, closed, reason) => {
    const gate = await openGate();
    expect((await gate.build({ agent: gated(when), ...open })).prompt.turn).toBe("# Extra\n\nExtra text.");
    const { prompt, sections } = await gate.preview({ agent: gated(when), ...closed });
    expect(prompt.turn).toBe("");
    expect(sections.find(({ id }) => id === "x")).toMatchObject({ included: false, reason, tokens: 0 });
  });
});

describe("variants", () => {
  const section = (text) => `---\nmodes: [full]\n---\n${text}`;
  const catalog = {
    "agents/a/agent.yaml": "builtins: false",
    "sections/x1.md": section("base-1"),
    "sections/x2.md": section("base-2"),
    "sections/x3.md": section("base-3"),
    "models/acme/x1.md": "acme-1",
    "models/acme/x2.md": "acme-2",
    "models/acme-2/x1.md": "two-1",
    "models/acme-2-mini/x2.md": "",
    "models.yaml": "aliases: { house: acme-2 }",
  };

  it.each([
    ["other", "fallback", "base-1 base-2 base-3"],
    ["acme-20", "acme", "acme-1 acme-2 base-3"],
    ["acme-2-large", "acme-2", "two-1 acme-2 base-3"],
    ["house", "acme-2", "two-1 acme-2 base-3"],
    ["acme-2-mini", "acme-2-mini", "two-1 base-3"],
  ])("give %s the nearest text of each section", async (model, variant, texts) => {
    const gate = await openGate(catalog);
    expect(await gate.build({ agent: "a", model })).toMatchObject({
      variant,
      prompt: { prefix: texts.replaceAll(" ", "\n\n") },
    });
  });

  it("that ship give four texts, one of them for the three lean models", async () => {
    const gate = await openGate();
    const keysOf = (models) =>
      Promise.all(models.map(async (model) => (await gate.build({ agent: "coder", model })).cache.key));
    expect(new Set(await keysOf(["claude-opus-4-8", "claude-opus-5-5", "claude-sonnet-5-5"])).size).toBe(1);
    expect(new Set(await keysOf(["claude-opus-5-5", "claude-haiku-4-5", "gpt-5", "qwen3"])).size).toBe(4);
  });
});
