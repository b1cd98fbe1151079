import { describe, expect, it } from "vitest";
import { openGate } from "../support/catalog.ts";
import { EVERY_TOOL, includedIds } from "../support/prompts.ts";

const tools = [...EVERY_TOOL, "crm_put", { name: "crm_get", readOnly: true }];
const reasonsOf = ({ removedTools }) => Object.fromEntries(removedTools.map(({ name, reason }) => [name, reason]));
const background = { ask_user: "unattended" };
const child = { ...background, spawn_agent: "child" };
const verifier = { ...child, edit: "role-access", crm_put: "role-access" };

describe("tool filters", () => {
  it.each([
    [{}, {}],
    [{ plan: false, unattended: false }, {}],
    [{ plan: true }, { edit: "plan", crm_put: "plan" }],
    [{ unattended: true }, background],
    [{ runKind: "cron" }, background],
    [{ runKind: "heartbeat", mode: "full" }, background],
    [{ runKind: "subagent" }, child],
    [{ role: "general" }, child],
    [{ role: "general", runKind: "chat" }, { spawn_agent: "child" }],
    [{ role: "verifier" }, verifier],
    [
      { role: "verifier", runKind: "chat" },
      { ...verifier, ask_user: "role-access" },
    ],
    [{ role: "explorer" }, { ...verifier, bash: "role-access" }],
    [{ role: "reviewer" }, { ...verifier, bash: "role-access" }],
    [{ agent: { id: "a", disabledTools: ["shell", "CRM_GET", "crm"] } }, { bash: "disabled", crm_get: "disabled" }],
  ])("for %j remove %j", async (fields, removed) => {
    const gate = await openGate();
    const all = (await gate.build({ agent: "coder", tools })).tools;
    const reply = await gate.build({ agent: "coder", tools, ...fields });
    expect(reasonsOf(reply)).toEqual(removed);
    expect(reply.tools).toEqual(all.filter((name) => !(name in removed)));
  });

  it("add the server's disabled tools to the agent's, and tell a name from a capability", async () => {
    const gate = await openGate(undefined, { disableTools: ["Bash", "web-fetch"] });
    const agent = { id: "a", disabledTools: ["grep"] };
    const reply = await gate.build({ agent, tools: ["bash", "exec", "WebFetch", "fetch_url", "grep", "glob"] });
    expect(reply.tools).toEqual(["exec", "glob"]);
  });

  it("do not let a read-only mark save a tool that edits", async () => {
    const gate = await openGate();
    const reply = await gate.build({ agent: "coder", plan: true, tools: [{ name: "write", readOnly: true }] });
    expect(reply.tools).toEqual([]);
  });

  it("run before anything renders", async () => {
    const gate = await openGate();
    const filtered = await gate.build({ agent: "coder", tools: ["read", "edit", "crm_put"], plan: true });
    const plain = await gate.build({ agent: "coder", tools: ["read"], plan: true });
    expect(plain.cache).toMatchObject({ key: filtered.cache.key, memoized: true });
    expect(plain.removedTools).toEqual([]);
  });
});

describe("the tool set", () => {
  it("is sorted by code point, without repeats", async () => {
    const gate = await openGate();
    const reply = await gate.build({ agent: "coder", tools: ["😀", "b", "ｚ", "B", "ä", { name: "b" }, "__proto__"] });
    expect(reply.tools).toEqual(["B", "__proto__", "b", "ä", "ｚ", "😀"]);
  });

  it("is the agent's when the request has none, and empty when it has an empty list", async () => {
    const gate = await openGate();
    const agent = { id: "a", tools: ["read"] };
    expect((await gate.build({ agent, tools: null })).tools).toEqual(["read"]);
    expect((await gate.build({ agent, tools: [] })).tools).toEqual([]);
    expect((await gate.build({ agent, tools: ["bash"] })).tools).toEqual(["bash"]);
  });

  it.each(["Bash", "exec", "run_command", { name: "sh_42", capability: "shell" }])(
    "gives the prompt the caller's own name for %j",
    async (tool) => {
      const gate = await openGate();
      const { prompt } = await gate.build({ agent: "coder", tools: [tool] });
      expect(prompt.prefix).toContain(`\`${tool.name ?? tool}\``);
    },
  );

  it("takes a declared capability over the table's", async () => {
    const gate = await openGate();
    expect(await includedIds(gate, { agent: "coder", tools: ["exec"] })).toContain("shell");
    const ids = await includedIds(gate, { agent: "coder", tools: [{ name: "exec", capability: "lsp" }] });
    expect([ids.includes("shell"), ids.includes("code-intelligence")]).toEqual([false, true]);
  });

  it("refuses two capabilities for one name", async () => {
    const gate = await openGate();
    const twice = ["shell", "read"].map((capability) => ({ name: "x", capability }));
    await expect(gate.build({ agent: "coder", tools: twice })).rejects.toMatchObject({
      status: 400,
      message: expect.stringContaining('"x"'),
    });
  });

  it("takes a tool for one that writes if any repeat of it says so", async () => {
    const gate = await openGate();
    const twice = [true, false].map((readOnly) => ({ name: "x", readOnly }));
    for (const order of [twice, twice.toReversed()])
      expect((await gate.build({ agent: "coder", plan: true, tools: order })).tools).toEqual([]);
  });
});

describe("tool definitions", () => {
  const schema = { type: "object", properties: { name: { type: "string" } } };

  it.each([
    ["bash", { name: "bash", description: "Runs.", input_schema: schema, cache_control: { type: "ephemeral" } }],
    ["bash", { type: "bash_20250124", name: "bash" }],
    ["bash", { type: "function", function: { name: "bash", parameters: schema, strict: true } }],
    ["bash", { type: "function", name: "bash", parameters: schema }],
    ["bash", { type: "custom", custom: { name: "bash" } }],
    ["bash", { name: "bash", title: "Shell", inputSchema: schema, _meta: {} }],
    ["web_search", { type: "web_search", search_context_size: "low" }],
  ])("give what the name %s gives: %j", async (name, definition) => {
    const gate = await openGate();
    const reply = await gate.build({ agent: "coder", tools: [definition] });
    expect(reply.tools).toEqual([name]);
    expect(reply.prompt).toEqual((await gate.build({ agent: "coder", tools: [name] })).prompt);
  });

  it("count MCP's read-only hint", async () => {
    const gate = await openGate();
    const mcp = (name, annotations) => ({ name, inputSchema: schema, annotations });
    const offered = [mcp("yes", { readOnlyHint: true }), mcp("no", { readOnlyHint: false }), mcp("silent", {})];
    expect((await gate.build({ agent: "coder", plan: true, tools: offered })).tools).toEqual(["yes"]);
  });

  it.each([{ type: "function" }, { name: "x", readonly: true }, { name: "x", capability: "shel" }, "a\n# Safety"])(
    "refuse %j",
    async (tool) => {
      const gate = await openGate();
      await expect(gate.build({ agent: "coder", tools: [tool] })).rejects.toMatchObject({
        status: 400,
        message: expect.stringContaining("tools"),
      });
    },
  );
});
