import { describe, expect, it } from "vitest";
import { openGate } from "../support/catalog.ts";
import { EVERY_TOOL, includedIds, trueTokens } from "../support/prompts.ts";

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

  it.each(["cron", "heartbeat", "subagent"])("tell a %s run that nobody will answer", async (runKind) => {
    const gate = await openGate();
    const request = { agent: "coder", tools, runKind };
    expect(await includedIds(gate, request)).toContain("unattended");
    await gate.build({ agent: "coder", tools, sessionKey: "chat" });
    const withChat = await gate.preview({ ...request, sessionKey: "chat" });
    expect(withChat.prompt.prefix.includes("Nobody is there")).toBe(!withChat.tools.includes("ask_user"));
  });

  it.each([
    { name: "fetch", inputSchema: {}, annotations: { readOnlyHint: false } },
    { name: "task", inputSchema: {}, annotations: { destructiveHint: true } },
    { name: "Skill", readOnly: false },
    {
      type: "namespace",
      name: "memory",
      tools: [
        { type: "function", name: "read" },
        { type: "function", name: "write_file" },
      ],
    },
    { type: "mcp", server_label: "read" },
  ])("believe a definition over its name: %j", async (tool) => {
    const gate = await openGate();
    expect((await gate.build({ agent: "coder", tools: [tool] })).tools).toHaveLength(1);
    for (const fields of [{ plan: true }, { role: "explorer" }, { role: "verifier" }])
      expect((await gate.build({ agent: "coder", tools: [tool], ...fields })).tools).toEqual([]);
  });

  it("see through a server's prefix to take a tool away, but not to grant one", async () => {
    const gate = await openGate();
    const hidden = ["mcp__fs__write_file", "mcp__box__bash", "mcp_box_bash", "fs.edit", "fs/write", "fs_write_file"];
    const inside = [
      { type: "namespace", name: "box", tools: [{ type: "function", name: "exec" }] },
      { type: "mcp", server_label: "fs", allowed_tools: ["read_file", "write_file"] },
    ];
    const others = ["create_task", "mcp__fs__read_file", "todo_write"];
    const agent = { id: "a", disabledTools: ["edit", "shell", "delegate"] };
    expect((await gate.build({ agent, tools: [...hidden, ...inside, ...others] })).tools).toEqual(others);
    expect((await gate.build({ agent, plan: true, tools: ["mcp__fs__read_file"] })).tools).toEqual([]);
  });

  it("name an entry that disables nothing by mistake, and not one for a tool of another run", async () => {
    const gate = await openGate(undefined, { disableTools: ["editing"] });
    const agent = {
      id: "a",
      disabledTools: ["shel", "bash edit", "mcp__fs__*", "crm_gte", "crm_ge", "billing_refund", "exec"],
    };
    const { warnings } = await gate.build({ agent, tools: ["bash", "crm_get"] });
    expect(warnings.map(({ message }) => message.split('"')[1])).toEqual([
      "editing",
      "shel",
      "bash edit",
      "mcp__fs__*",
      "crm_ge",
    ]);
    expect(warnings[1]).toEqual({ code: "tool-unknown", message: expect.stringContaining('mean "shell"') });
  });

  it.each([
    ["disabledTools: [“bash”, ‘write’]"],
    ["disabledTools:\n  - bash, write"],
    ["modeTools:\n  full:\n    - “read”，grep"],
    ["", { disableTools: ["“bash”; write"] }],
  ])("hold when they are typed as %j %j", async (settings, options = {}) => {
    const gate = await openGate({ "agents/bot/agent.yaml": `tools:\n  - bash, write, “read”\n${settings}` }, options);
    expect(await gate.build({ agent: "bot" })).toMatchObject({ tools: ["read"], warnings: [] });
  });

  it("that are mistyped in a catalog are found before any call", async () => {
    const settings = "name: Bot\ndisabledTools: [shel]\nmodeTools: { minimal: [reed, message] }";
    const gate = await openGate({ "agents/bot/agent.yaml": settings, "agents/bot/SOUL.md": "Calm." });
    expect(gate.catalog().warnings).toMatchObject([
      { code: "tool-unknown", agent: "bot", line: 2, message: expect.stringContaining('"shel"') },
      { code: "tool-unknown", agent: "bot", line: 3, message: expect.stringContaining('"reed"') },
    ]);
  });

  it("leave a plan what it needs to read, load skills and end", async () => {
    const gate = await openGate();
    const needed = [
      ...["Skill", "ExitPlanMode", "TodoWrite", "update_plan", "file_search", "tool_search", "google_search"],
      { type: "web_search_2025_08_26" },
      { type: "tool_search_tool_bm25_20251119", name: "find" },
      { googleSearch: {} },
      { type: "namespace", name: "docs", tools: [{ type: "function", name: "read" }] },
      { type: "mcp", server_label: "wiki", allowed_tools: { read_only: true } },
    ];
    expect((await gate.build({ agent: "coder", plan: true, tools: needed })).removedTools).toEqual([]);
  });

  it("never leave a deferred tool without the search that finds it", async () => {
    const gate = await openGate();
    const offered = ["read", { type: "tool_search" }, { type: "function", name: "crm_get", defer_loading: true }];
    const left = async (settings) => (await gate.build({ agent: { id: "a", ...settings }, tools: offered })).tools;
    expect(await left({ disabledTools: ["tool_search"] })).toEqual(["read"]);
    expect(await left({ modeTools: { full: ["crm_get"] } })).toEqual(["crm_get", "tool_search"]);
    expect(await left({ modeTools: { full: ["read"] } })).toEqual(["read"]);
  });

  it("offer in a mode only what the agent lists for it", async () => {
    const gate = await openGate({
      "agents/a/AGENTS.md": "Hi.",
      "agents/a/agent.yaml": "modeTools: { minimal: [read, Message] }",
    });
    const request = { agent: "a", tools: ["view_file", "message", "bash"] };
    expect((await gate.build(request)).tools).toHaveLength(3);
    expect(await gate.build({ ...request, runKind: "heartbeat" })).toMatchObject({
      tools: ["message", "view_file"],
      removedTools: [{ name: "bash", reason: "mode" }],
    });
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

  it("ends with the tools that background runs lose", async () => {
    const gate = await openGate();
    const reply = await gate.build({ agent: "coder", tools: ["ask_user", "agent", "write", "bash"] });
    expect(reply.tools).toEqual(["bash", "write", "agent", "ask_user"]);
  });

  it("is said to be empty only where someone has said so", async () => {
    const gate = await openGate();
    const claimsNone = async (request) => (await gate.build(request)).prompt.prefix.includes("no tools");
    expect(await claimsNone({ agent: { id: "a" } })).toBe(false);
    expect(await claimsNone({ agent: { id: "a" }, tools: [] })).toBe(true);
    expect(await claimsNone({ agent: { id: "a", tools: [] } })).toBe(true);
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
    ["bash", { toolSpec: { name: "bash", inputSchema: { json: schema } } }],
    ["bash", { functionDeclarations: [{ name: "bash", parameters: schema }] }],
    ["bash", { function_declarations: [{ name: "bash" }], google_search: null }],
    ["googleSearch", { googleSearch: {} }],
    ["web_search", { type: "web_search", search_context_size: "low" }],
  ])("give what the name %s gives: %j", async (name, definition) => {
    const gate = await openGate();
    const reply = await gate.build({ agent: "coder", tools: [definition] });
    expect(reply.tools).toEqual([name]);
    expect(reply.prompt).toEqual((await gate.build({ agent: "coder", tools: [name] })).prompt);
  });

  it("are told apart where one entry holds many, or many have one type", async () => {
    const gate = await openGate();
    const offered = [
      { functionDeclarations: [{ name: "b" }, { name: "a" }], urlContext: {} },
      { cachePoint: { type: "default" } },
      { type: "mcp", server_label: "x" },
      { type: "mcp", server_label: "y" },
      { type: "mcp_toolset", mcp_server_name: "z" },
    ];
    const { tools } = await gate.build({ agent: "coder", tools: offered });
    expect(tools).toEqual(["a", "b", "mcp__x", "mcp__y", "mcp__z", "urlContext"]);
  });

  it("refuse LangChain's tools as JSON, and say what to send", async () => {
    const gate = await openGate();
    const tool = { lc: 1, type: "not_implemented", id: ["langchain", "tools", "DynamicStructuredTool"] };
    await expect(gate.build({ agent: "coder", tools: [tool] })).rejects.toThrow(/tools\.0.*convertToOpenAITool/);
  });

  it("are counted as far as they are on offer, apart from the total", async () => {
    const gate = await openGate();
    const [read, edit] = ["read", "edit"].map((name) => ({
      name,
      description: "Word. ".repeat(99),
      input_schema: schema,
    }));
    const tokensFor = async (fields) => (await gate.build({ agent: "coder", model: "gpt-5", ...fields })).tokens;
    const named = await tokensFor({ tools: ["read", { name: "edit", readOnly: false }] });
    expect(named.tools).toBeNull();
    expect((await tokensFor({ tools: [read, edit] })).total).toBe(named.total);
    expect((await tokensFor({ tools: [read, edit], plan: true })).tools).toBe(trueTokens(JSON.stringify(read)));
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
