import { describe, expect, it } from "vitest";
import { openGate } from "../support/catalog.ts";

const section = (settings: string, text = "Text.") => `---\nmodes: [full, task]\n${settings}\n---\n${text}`;

describe("a preview", () => {
  it("names only the capabilities that a gate lacks, with names that would do", async () => {
    const gate = await openGate({ "sections/x.md": section("when: { anyTool: [lsp, ask], allTools: [read, shell] }") });
    const report = async (tools) =>
      (await gate.preview({ agent: "coder", tools })).sections.find(({ id }) => id === "x");
    expect(await report(["read"])).toMatchObject({
      needs: ["lsp", "ask", "shell"],
      detail: expect.stringMatching(
        /^Needs a tool for lsp \(such as lsp, .*\) or a tool for ask .*, and a tool for shell/,
      ),
    });
    expect((await report(["read", "lsp"])).needs).toEqual(["shell"]);
  });

  it("lists the tools of which nothing is known, even where a filter has removed them", async () => {
    const gate = await openGate();
    const declared = [
      { name: "peek", readOnly: true },
      { name: "poke", readOnly: false },
      { name: "run", capability: "shell" },
    ];
    const tools = ["read", "TodoWrite", "modify_file", ...declared];
    expect((await gate.preview({ agent: "coder", tools, plan: true })).unrecognisedTools).toEqual(["modify_file"]);
  });

  it("gives the agent's tools in a form that builds the same bytes", async () => {
    const tools = [
      "read",
      { name: "scribble", capability: "edit" },
      { name: "peek", description: "One.\n\nTwo.", inputSchema: {}, annotations: { readOnlyHint: true } },
      { type: "web_search_20250305", name: "look" },
      { functionDeclarations: [{ name: "grep", description: "Finds." }] },
    ];
    const gate = await openGate({ "agents/a/agent.yaml": JSON.stringify({ tools }) });
    for (const plan of [false, true]) {
      const own = await gate.preview({ agent: "a", plan });
      const sent = await gate.preview({ agent: "a", plan, tools: own.agentTools });
      expect(sent).toMatchObject({ prompt: own.prompt, tools: own.tools, tokens: own.tokens, agentTools: null });
    }
  });

  it.each([
    ["private", {}, "unless the audience is known to be private: USER.md."],
    [
      "private",
      { runKind: "subagent", context: { files: [{ path: "MEMORY.md", content: "Hm." }] } },
      "child: USER.md, MEMORY.md.",
    ],
    ["memory", { audience: "shared", context: { memory: "Tea." } }, "a shared audience: context.memory."],
  ])("says that the text of %s is withheld from %j", async (id, request, detail) => {
    const gate = await openGate({ "agents/a/USER.md": "Likes tea." });
    const { sections } = await gate.preview({ agent: "a", ...request });
    expect(sections.filter(({ reason }) => reason === "withheld")).toContainEqual(
      expect.objectContaining({ id, detail: expect.stringContaining(detail) }),
    );
  });

  it("calls a section empty where there is nothing to withhold", async () => {
    const { sections } = await (await openGate()).preview({ agent: "coder", runKind: "subagent" });
    expect(sections.filter(({ id }) => ["private", "memory"].includes(id)).map(({ reason }) => reason)).toEqual([
      "empty",
      "empty",
    ]);
  });

  it("names every variable that is missing, and none that was sent", async () => {
    const text = "{{ context.vars.a }} {{ context.vars.b }} {% if context.vars.c %}C{% endif %}";
    const gate = await openGate({ "agents/a/sections/x.md": section("layer: session", text) });
    const preview = (vars) => gate.preview({ agent: "a", context: { vars } });
    await expect(preview({ a: 0, c: null })).rejects.toMatchObject({
      code: "render-failed",
      issues: [{ path: "context.vars.b", message: "is required" }, { path: "context.vars.c" }],
    });
    expect((await preview({ a: 1, b: 2 })).variables).toEqual(["context.vars.a", "context.vars.b", "context.vars.c"]);
  });
});
