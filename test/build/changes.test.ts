import { describe, expect, it } from "vitest";
import { openGate, tempFolder, writeFiles } from "../support/catalog.ts";
import { filesOf } from "../support/prompts.ts";

const agent = { id: "a", files: filesOf({ "SOUL.md": "Calm.", "USER.md": "Likes tea." }) };
const base = { agent, sessionKey: "k", tools: ["read", "bash"], model: "gpt-5" };

describe("cache.changed", () => {
  it.each([
    [{ agent: { ...agent, files: filesOf({ "SOUL.md": "Loud." }) } }, ["agent"]],
    [{ mode: "task" }, ["mode"]],
    [{ model: "claude-opus-5-5" }, ["variant"]],
    [{ tools: ["read"] }, ["tools"]],
    [{ unattended: true }, ["restrictions"]],
    [{ budget: { prefix: 500 } }, ["budget"]],
    [{ context: { memory: "Rain." } }, ["context"]],
    [{ audience: "private" }, ["context"]],
    [{ mode: "task", context: { memory: "Rain." } }, ["mode", "context"]],
    [{ mode: "task", context: { now: "Monday" } }, ["mode"]],
    [{ mode: "task", context: { vars: { unread: 1 } } }, ["mode"]],
    [{ context: { now: "Monday", notes: "Hurry." } }, []],
    [{ model: "gpt-5.1", tools: ["bash", "read"], budget: { prefix: 9000 } }, []],
    [{ tools: ["bash", "read", "crm_get"] }, ["tools"]],
    [{ tools: ["bash", { name: "read", description: "Reads." }] }, ["tools"]],
  ])("after %j is %j, once", async (fields, causes) => {
    const gate = await openGate();
    await gate.build(base);
    expect((await gate.build({ ...base, ...fields })).cache.changed).toEqual(causes);
    expect((await gate.build({ ...base, ...fields })).cache.changed).toEqual([]);
    expect((await gate.build(base)).cache.changed).toEqual(causes);
  });

  it("names the templates after an edit to a shared section", async () => {
    const templates = tempFolder();
    const gate = await openGate(undefined, { templates });
    const before = await gate.build(base);
    writeFiles(templates, { "sections/x.md": "---\nmodes: [full]\n---\nNew rule." });
    await gate.reload();
    const after = await gate.build(base);
    expect(after.cache.changed).toEqual(["templates"]);
    expect(after.revision).not.toBe(before.revision);
  });

  it("does not blame a context that came in another order", async () => {
    const gate = await openGate();
    const files = filesOf({ "a/AGENTS.md": "One.", "b/AGENTS.md": "Two." });
    const skills = ["x", "y"].map((name) => ({ name, description: name }));
    await gate.build({ ...base, context: { files, skills, environment: { a: 1, b: 2 } } });
    const context = { files: files.toReversed(), skills: skills.toReversed(), environment: { b: 2, a: 1 } };
    expect((await gate.build({ ...base, context, mode: "minimal" })).cache.changed).toEqual(["mode"]);
  });

  it("does not blame an earlier change that left the text alone", async () => {
    const gate = await openGate();
    await gate.build(base);
    const quiet = { ...base, budget: { prefix: 9000 } };
    await gate.build(quiet);
    expect((await gate.build({ ...quiet, mode: "task" })).cache.changed).toEqual(["mode"]);
  });

  it("is empty without a session", async () => {
    const gate = await openGate();
    await gate.build({ agent });
    expect((await gate.build({ agent, mode: "task" })).cache.changed).toEqual([]);
  });
});

describe("a session's changes", () => {
  it("are its last ten builds that changed something", async () => {
    let now = 0;
    const gate = await openGate(undefined, { clock: () => now });
    await gate.build(base);
    expect((await gate.getSession("k")).changes).toEqual([]);
    const expected = [];
    for (now = 1; now <= 12; now++) {
      const request = { ...base, context: { memory: `Visit ${now}.` } };
      const { cache, tokens } = await gate.build(request);
      await gate.build(request);
      const facts = { mode: "full", source: "pin", model: "gpt-5", cacheKey: cache.key, tokens: tokens.total };
      expected.push({ at: new Date(now).toISOString(), ...facts, changed: ["context"] });
    }
    expect((await gate.getSession("k")).changes).toEqual(expected.slice(2));
  });
});

it("tells apart long texts that differ in one character", async () => {
  const gate = await openGate();
  for (const word of ["tabs", "taps", "tabs"]) {
    const files = [{ path: "AGENTS.md", content: `${"Be brief. ".repeat(300)}Use ${word}.` }];
    expect((await gate.build({ agent: "coder", context: { files } })).prompt.session).toContain(`Use ${word}.`);
    expect((await gate.build({ agent: { id: "a", files } })).prompt.prefix).toContain(`Use ${word}.`);
  }
});

it("hundreds of calls that change one session at once each get their own text", async () => {
  const gate = await openGate();
  const recalls = Array.from({ length: 300 }, (_, n) => `Recall ${n}.`);
  const replies = await Promise.all(
    recalls.map((memory) => gate.build({ agent: "coder", sessionKey: "k", context: { memory } })),
  );
  expect(replies.map(({ prompt }) => prompt.session.match(/Recall \d+\./)[0])).toEqual(recalls);
});
