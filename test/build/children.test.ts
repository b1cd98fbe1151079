import { describe, expect, it } from "vitest";
import { openGate, tempFolder, writeFiles } from "../support/catalog.ts";
import { filesOf, includedIds } from "../support/prompts.ts";

const PARENT = "agent:coder:main";
const child = { agent: "coder", role: "general", parent: PARENT };

describe("a child", () => {
  it("has its own role's prompt in place of persona and model guidance", async () => {
    const gate = await openGate();
    const texts = new Set();
    for (const role of ["general", "verifier", "explorer", "reviewer"]) {
      const request = { agent: "assistant", role, tools: ["read"] };
      const ids = await includedIds(gate, request);
      expect(["role", "persona", "model"].filter((id) => ids.includes(id))).toEqual(["role"]);
      texts.add((await gate.build(request)).prompt.prefix);
    }
    expect(texts.size).toBe(4);
  });

  it("takes a role from the catalog, with its access", async () => {
    const gate = await openGate({ "roles/auditor.md": "---\naccess: read-only\n---\nAudit with `{{ tool.read }}`." });
    const reply = await gate.build({ agent: "coder", role: "auditor", tools: ["view_file", "bash", "edit"] });
    expect(reply.tools).toEqual(["view_file"]);
    expect(reply.prompt.prefix).toContain("Audit with `view_file`.");
    await expect(gate.build({ agent: "coder", role: "audit" })).rejects.toThrow(/"audit".*auditor/);
  });
});

describe("a parent", () => {
  it("must have built", async () => {
    const gate = await openGate();
    const refusal = { status: 404, code: "unknown-parent" };
    await expect(gate.build(child)).rejects.toMatchObject(refusal);
    await gate.resolve({ agent: "coder", sessionKey: PARENT });
    await gate.preview({ agent: "coder", sessionKey: PARENT });
    await gate.build({ agent: "coder", sessionKey: PARENT, mode: "none" });
    await expect(gate.build(child)).rejects.toMatchObject(refusal);
  });

  it("bounds the child's tools by those of its last build", async () => {
    const gate = await openGate();
    const request = { ...child, tools: ["read", "exec", "edit"] };
    await gate.build({ agent: "coder", sessionKey: PARENT, tools: ["read", "bash", "edit"] });
    expect(await gate.build(request)).toMatchObject({
      tools: ["edit", "read"],
      removedTools: [{ name: "exec", reason: "parent-lacks" }],
    });
    await gate.build({ agent: "coder", sessionKey: PARENT, tools: [] });
    expect((await gate.build(request)).tools).toEqual([]);
  });

  it.each(["plan", "unattended"])("hands %s down to child and grandchild, who cannot lift it", async (flag) => {
    const gate = await openGate();
    await gate.build({ agent: "coder", sessionKey: PARENT, [flag]: true });
    // Any other child is unattended by its kind.
    const inChat = { ...child, runKind: "chat" };
    await gate.build({ ...inChat, sessionKey: "c", [flag]: false });
    const grandchild = { ...inChat, parent: "c", [flag]: false };
    expect(await includedIds(gate, grandchild)).toContain(flag);

    await gate.build({ agent: "coder", sessionKey: PARENT });
    await gate.build({ ...inChat, sessionKey: "d" });
    expect(await includedIds(gate, { ...grandchild, parent: "d" })).not.toContain(flag);
  });

  it.each([
    [{ plan: true, unattended: true }, ["bash", "read"]],
    [{ tools: ["read", "grep"] }, ["read"]],
    [{ mode: "none", plan: true, tools: [] }, ["bash", "read"]],
    [{ mode: "none", tools: [] }, ["bash", "edit", "read"]],
    [{ role: "explorer", runKind: null }, ["bash", "edit", "read"]],
  ])("after a side call with %j, leaves children %j until its next build", async (fields, left) => {
    const gate = await openGate();
    const chat = { agent: "coder", sessionKey: PARENT, tools: ["read", "bash", "edit"] };
    const toolsOfChild = async () => (await gate.build({ ...child, tools: [...chat.tools, "grep"] })).tools;
    await gate.build(chat);
    await gate.build({ ...chat, runKind: "cron", ...fields });
    await gate.build({ ...chat, runKind: "heartbeat" });
    expect(await toolsOfChild()).toEqual(left);
    await gate.build(chat);
    expect(await toolsOfChild()).toEqual(["bash", "edit", "read"]);
  });

  it("is not freed by a child that runs on its key", async () => {
    const gate = await openGate();
    const job = "agent:coder:cron:nightly";
    await gate.build({ agent: "coder", sessionKey: job, plan: true });
    await gate.build({ agent: "coder", sessionKey: job, role: "general" });
    expect((await gate.build({ ...child, parent: job })).tools).not.toContain("edit");
  });

  it("cannot give a child what its own role took away", async () => {
    const gate = await openGate();
    await gate.build({ agent: "coder", role: "explorer", sessionKey: PARENT });
    expect((await gate.build({ ...child, tools: ["read", "bash", "edit"] })).tools).toEqual(["read"]);
  });
});

describe("a child's saved text", () => {
  const first = {
    agent: "a",
    role: "general",
    sessionKey: "c",
    parent: PARENT,
    tools: ["read", "edit"],
    context: { files: filesOf({ "x/AGENTS.md": "old-context" }), now: "Monday" },
  };
  const later = { ...first, context: { files: filesOf({ "x/AGENTS.md": "new-context" }), now: "Tuesday" } };
  const wordsIn = ({ prompt }) => (prompt.prefix + prompt.session).match(/(?:old|new)-[a-z]+/g);
  const FRESH = ["new-rules", "new-context"];

  async function buildThenEdit(request = first) {
    const templates = tempFolder({ "agents/a/AGENTS.md": "old-rules" });
    const gate = await openGate(undefined, { templates });
    for (const sessionKey of [PARENT, "another-user"]) await gate.build({ agent: "a", sessionKey, tools: first.tools });
    const built = await gate.build(request);
    writeFiles(templates, { "agents/a/AGENTS.md": "new-rules, edited" });
    await gate.reload();
    return { gate, built };
  }

  it("outlasts edits, while the turn and other children follow them", async () => {
    const { gate, built } = await buildThenEdit();
    const again = await gate.build(later);
    expect(again.prompt).toEqual({ ...built.prompt, turn: expect.stringContaining("Tuesday") });
    expect(again.cache).toMatchObject({ key: built.cache.key, changed: [] });
    expect((await gate.preview(later)).prompt).toEqual(again.prompt);
    expect(wordsIn(await gate.build({ ...later, sessionKey: "d" }))).toEqual(FRESH);
  });

  it.each([
    { role: "verifier" },
    { mode: "full" },
    { model: "gpt-5" },
    { tools: ["read"] },
    { plan: true },
    { parent: "another-user" },
    { audience: "shared" },
    { budget: { prefix: 5000 } },
  ])("is built and saved anew for %j", async (fields) => {
    const { gate } = await buildThenEdit();
    expect(wordsIn(await gate.build({ ...later, ...fields }))).toEqual(FRESH);
    expect(wordsIn(await gate.build({ ...first, ...fields }))).toEqual(FRESH);
  });

  it("without a parent is its prefix alone, since the key may be another user's by now", async () => {
    const { gate } = await buildThenEdit({ ...first, parent: null });
    expect(wordsIn(await gate.build({ ...first, parent: null }))).toEqual(["old-rules", "old-context"]);
    expect(wordsIn(await gate.build({ ...later, parent: null }))).toEqual(["old-rules", "new-context"]);
  });

  it("does not go to another inline agent of the same id", async () => {
    const { gate } = await buildThenEdit();
    for (const word of ["new-first", "new-second"]) {
      const agent = { id: "a", files: filesOf({ "AGENTS.md": word }) };
      expect(wordsIn(await gate.build({ ...later, agent }))).toEqual([word, "new-context"]);
    }
  });

  it.each([
    { sessionKey: "agent:a:cron:digest" },
    { sessionKey: "agent:a:heartbeat" },
    { runKind: "cron" },
    { sessionKey: PARENT },
  ])("is not kept on a key that is not the child's own: %j", async (fields) => {
    const { gate } = await buildThenEdit({ ...first, ...fields });
    expect(wordsIn(await gate.build({ ...later, ...fields }))).toEqual(FRESH);
  });

  it("stays through a one-off call, and for tools that the filters take anyway", async () => {
    const { gate } = await buildThenEdit();
    await gate.build({ ...later, mode: "none" });
    const again = await gate.build({ ...later, tools: ["edit", "spawn_agent", "read"] });
    expect(wordsIn(again)).toEqual(["old-rules", "old-context"]);
  });

  it("gives way when the parent is restricted", async () => {
    const gate = await openGate();
    await gate.build({ agent: "coder", sessionKey: PARENT });
    expect((await gate.build({ ...child, sessionKey: "c" })).prompt.prefix).toContain("`edit`");
    await gate.build({ agent: "coder", sessionKey: PARENT, plan: true });
    expect((await gate.build({ ...child, sessionKey: "c" })).prompt.prefix).not.toContain("`edit`");
  });

  it("is not kept for a subagent run without a role", async () => {
    const plain = { role: null, runKind: "subagent" };
    const { gate } = await buildThenEdit({ ...first, ...plain });
    expect(wordsIn(await gate.build({ ...later, ...plain }))).toEqual(FRESH);
  });
});
