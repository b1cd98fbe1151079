import { describe, expect, it } from "vitest";
import { MODES } from "../../src/contract/codes.ts";
import { openGate } from "../support/catalog.ts";
import { allText, codesOf, filesOf } from "../support/prompts.ts";

const GROUP = "agent:a:slack:group:7";
const agent = {
  id: "a",
  files: filesOf({ "MEMORY.md": "own-memory", "user.MD": "own-user", "AGENTS.md": "Be brief." }),
};
const context = {
  memory: "sent-memory",
  files: filesOf({
    "Memory.md": "sent-file",
    "home\\USER.md": "sent-user",
    "/srv/MEMORY/2027-01-02.md": "sent-day",
    "docs/memory-model.md": "public-model",
    "inmemory/AGENTS.md": "public-rules",
  }),
};
const OWN = ["own-memory", "own-user"];
const SENT = ["sent-day", "sent-file", "sent-memory", "sent-user"];
const secretsIn = (reply) => [...new Set(JSON.stringify(reply).match(/(?:own|sent)-[a-z]+/g))].sort();

describe("private matter", () => {
  it.each([
    [{ sessionKey: "agent:a:main" }, [...OWN, ...SENT]],
    [{ audience: "private" }, [...OWN, ...SENT]],
    [{ sessionKey: "cron:x", audience: "private" }, [...OWN, ...SENT]],
    [{}, SENT],
    [{ sessionKey: "agent:a:slack:direct:7" }, SENT],
    [{ sessionKey: "agent:a:main", audience: "shared" }, []],
    [{ sessionKey: GROUP }, []],
    [{ sessionKey: GROUP, audience: "private" }, []],
    [{ role: "general", audience: "private" }, []],
    [{ role: "general", sessionKey: "agent:a:main", mode: "full" }, []],
    [{ sessionKey: "agent:a:subagent:1", audience: "private" }, []],
    [{ sessionKey: "agent:a:main", runKind: "subagent" }, []],
    [{ sessionKey: "agent:a:main", parent: "a-parent" }, []],
  ])("for %j is %j", async (fields, secrets) => {
    const gate = await openGate();
    // A private build first, so that a memo which ignored the audience would show.
    await gate.build({ agent, context, audience: "private", mode: "full", sessionKey: "a-parent" });
    await gate.build({ agent, context, audience: "private", mode: "task" });
    const reply = await gate.build({ agent, context, ...fields });
    expect(secretsIn(reply)).toEqual(secrets);
    expect(secretsIn(reply.prompt.prefix)).toEqual([]);
    expect(reply.prompt.session).toMatch(/public-model[\s\S]*public-rules/);
    expect(codesOf(reply)).toEqual(secrets.length > 0 ? [] : SENT.map(() => "private-withheld"));
  });

  it.each(MODES)("stays out of a group and a child under an override of %s, whatever a template asks", async (mode) => {
    const nosy = (layer) =>
      `---\nmodes: [full, task, minimal, none]\nlayer: ${layer}\n---\n{{ private | json }} {{ context | json }} {{ agent | json }}`;
    const gate = await openGate({ "sections/a.md": nosy("session"), "sections/b.md": nosy("turn") });
    const request = { agent, context, mode, audience: "private" };
    const { prompt } = await gate.build(request);
    expect(secretsIn(prompt.turn)).toEqual([...OWN, ...SENT]);
    expect(secretsIn(await gate.build({ ...request, sessionKey: GROUP }))).toEqual([]);
    expect(secretsIn(await gate.build({ ...request, role: "general" }))).toEqual([]);
  });

  it("does not come in by an import, a copy or a roundabout path", async () => {
    const gate = await openGate();
    const files = filesOf({
      "AGENTS.md": "Rules.\n@MEMORY.md\n@memory/day.md",
      "MEMORY.md": "own-memory",
      "TOOLS.md": "own-memory",
      "memory/day.md": "own-day",
      "docs/../memory/AGENTS.md": "own-rules",
    });
    const reply = await gate.build({ agent: { id: "a", files }, context: { files }, sessionKey: GROUP });
    expect(allText(reply)).toContain("Rules.");
    expect(secretsIn(reply)).toEqual([]);
  });

  it("leaves the prefix the same for every audience", async () => {
    const gate = await openGate();
    const replies = await Promise.all([null, "private", "shared"].map((audience) => gate.build({ agent, audience })));
    expect(new Set(replies.map(({ cache }) => cache.key)).size).toBe(1);
  });

  it("stays from a group, whatever the request claims", async () => {
    const gate = await openGate({ "agents/a/MEMORY.md": "The door code is 4711." });
    const request = { agent: "a", mode: "full", audience: "private" };
    expect(allText(await gate.build(request))).toContain("4711");
    expect(allText(await gate.build({ ...request, sessionKey: "agent:a:slack:group:1" }))).not.toContain("4711");
  });
});
