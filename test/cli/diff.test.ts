import { describe, expect, it } from "vitest";
import { diffCatalogs } from "../../src/authoring/diff/index.ts";
import { patchOf } from "../../src/authoring/diff/patches.ts";
import { type Files, openGate, tempFolder } from "../support/catalog.ts";
import { promptgate, section } from "./harness.ts";

const diff = (before: Files, after: Files) => diffCatalogs(tempFolder(before), tempFolder(after));
const own = (frontMatter: string, body: string, id = "own") => ({
  [`agents/a/sections/${id}.md`]: section(frontMatter, body),
});
const settings = (yaml: string) => ({ "agents/a/agent.yaml": yaml });
const role = (access: string, body: string) => ({ "roles/auditor.md": section(`access: ${access}`, body) });

describe("promptgate diff", () => {
  it("prints each change once, with its reach, its tokens and the caches that go cold", async () => {
    const catalog = (body: string) => tempFolder({ "sections/extra.md": section("modes: [minimal]", body) });
    const { stdout, exitCode } = await promptgate(["diff", catalog("Old."), catalog("New \u001b[2J words.")]);
    expect(stdout.split("\n\n")[0]?.split("\n")).toEqual([
      "Section extra",
      "  agents    assistant, coder",
      "  modes     minimal",
      "  variants  all",
      "  example   --agent assistant --mode minimal",
      "@@ -1,1 +1,1 @@",
      "-Old.",
      "+New \\u001b[2J words.",
    ]);
    expect(stdout).toMatch(/^coder +minimal .* \+\d.* all$/m);
    expect(exitCode).toBe(0);
  });

  it("exits with 1 if a side does not load", async () => {
    const { stderr, exitCode } = await promptgate(["diff", ".", "nowhere"], { cwd: tempFolder() });
    expect({ stderr, exitCode }).toEqual({ stderr: "error: nowhere:1: is not a folder\n", exitCode: 1 });
  });

  it("finds nothing in an edit that changes no bytes", () => {
    const found = diff(own("modes: [full]", "Same."), own("# Why.\r\nmodes: [full]\r\norder: 501", "Same.  "));
    expect(found).toMatchObject({ changes: [], cold: [], later: [] });
  });

  it("keeps a new variant's change to that variant, with the tokens that a preview counts", async () => {
    const after = { "models/gpt-5-6/model.md": "Finish the task." };
    const { variants, cold } = diff({}, after);
    expect(variants.added).toEqual(["gpt-5-6"]);
    expect(cold.map(({ agent, mode, variant }) => `${agent} ${mode} ${variant}`)).toEqual([
      "assistant full gpt-5-6",
      "assistant task gpt-5-6",
      "coder full gpt-5-6",
      "coder task gpt-5-6",
    ]);
    const tokens = async (files: Files) =>
      (await (await openGate(files)).preview({ agent: "assistant", model: "gpt-5.6" })).tokens.prefix;
    expect(cold[0]).toMatchObject({ before: await tokens({}), after: await tokens(after) });
  });

  const gated = "modes: [task]\nwhen: { allTools: [lsp, memory], plan: true, variants: [gpt] }";
  const ifBoth = (words: string) =>
    `{% if tool.lsp and unattended %}{% unless tool.shell %}${words}{% endunless %}{% endif %}`;
  const lsp = own("modes: [full]\nwhen: { anyTool: [lsp] }", "Gated.", "gated");
  const twoSections = (order: number) => ({ ...lsp, ...own(`modes: [full]\norder: ${order}`, "Own.") });

  it.each<[string, Files, Files]>([
    ["a section gated on tools, plan and variant", own(gated, "Old."), own(gated, "New.")],
    ["a branch of a body", own("modes: [none]", ifBoth("Old.")), own("modes: [none]", ifBoth("New."))],
    ["a literal section", own("modes: [full]\nliteral: true", "Old."), own("modes: [full]\nliteral: true", "New.")],
    ["a gate", own("modes: [full]", "Same."), own("modes: [full]\nwhen: { child: false }", "Same.")],
    ["a gap", own("modes: [full]", "Same."), own("modes: [full]\ngap: 2", "Same.")],
    ["a move past a gated section", twoSections(499), twoSections(501)],
    ["a role's text", role("all", "Old."), role("all", "{% if tool.memory %}New.{% else %}Old.{% endif %}")],
    ["a role's access", role("verify", "Same."), role("read-only", "Same.")],
    ["an agent's file", { "agents/a/SOUL.md": "Old." }, { "agents/a/SOUL.md": "New." }],
    ["an agent's disabled tools", settings("name: A"), settings("name: A\ndisabledTools: [lsp]")],
    ["an agent's budget", settings("name: A"), settings("name: A\nbudget: { prefix: 900 }")],
    ["a tool's capability", {}, { "tools.yaml": "lsp: [lsp, language_server, symbols]" }],
    ["the rank of tool names", {}, { "tools.yaml": "lsp: [language_server, lsp]" }],
    ["an alias", {}, { "models.yaml": "aliases: { prod-chat: gpt-5.5 }" }],
    ["a partial", {}, { "partials/skill-use.md": "Read a skill first." }],
  ])("sees an edit to %s, and gives a request that shows it", async (_, before, after) => {
    const { changes } = diff(before, after);
    expect(changes).not.toEqual([]);
    const gates = [await openGate(before), await openGate(after)];
    for (const { agent, mode, variant, request } of changes.map(({ example }) => example)) {
      const [old, now] = await Promise.all(
        gates.map((gate) => gate.render({ ...request, agent, mode, model: variant })),
      );
      expect(now?.prefix).not.toBe(old?.prefix);
    }
  });

  it("names agents and roles that come or go, and a new default mode", () => {
    const before = { "agents/old/AGENTS.md": "x", ...settings("name: A") };
    const after = { "agents/new/AGENTS.md": "x", ...settings("name: A\nmode: task"), ...role("all", "Audit.") };
    expect(diff(before, after)).toMatchObject({
      agents: { added: ["new"], removed: ["old"] },
      roles: { added: ["auditor"], removed: [] },
      defaultModes: [{ agent: "a", before: "full", after: "task" }],
      cold: [],
    });
  });

  it("shows a mode that an edit leaves with nothing to say as refused", () => {
    const alone = (modes: string) => ({ ...settings("builtins: false"), ...own(`modes: [${modes}]`, "Own.") });
    expect(diff(alone("full, task"), alone("full")).cold[0]).toMatchObject({ mode: "task", before: 2, after: null });
  });

  it("says why a request is now refused, and does not show its sections as deleted", () => {
    const { refused, changes } = diff(settings("name: A"), settings("name: A\nbudget: { prefix: 1 }"));
    expect(refused[0]).toMatchObject({ agent: "a", mode: "full", message: expect.stringContaining("cannot hold") });
    expect(changes).toEqual([]);
  });

  it("names an edit after the prefix, and prints no private text", () => {
    const found = diff({ "agents/a/MEMORY.md": "secret one" }, { "agents/a/MEMORY.md": "secret two" });
    expect(found).toMatchObject({ cold: [], later: [{ agent: "a", layer: "session", section: "private" }] });
    expect(JSON.stringify(found)).not.toContain("secret");
  });

  it("shows a very long change as a rewrite", () => {
    const lines = (word: string) => Array.from({ length: 1500 }, (_, index) => word + index).join("\n");
    const patch = patchOf([`same\n${lines("a")}`, `same\n${lines("b")}`]).split("\n");
    expect([patch.length, ...patch.slice(0, 2), patch.at(-1)]).toEqual([
      3003,
      "@@ -1,1501 +1,1501 @@",
      "-same",
      "+b1499",
    ]);
  });
});
