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

  it.each([null, "private"])(
    "is presented as private when it is sent in files, to the audience %s",
    async (audience) => {
      const gate = await openGate();
      const files = filesOf({ "AGENTS.md": "Use tabs.", "MEMORY.md": "sent-file" });
      const { session } = await gate.render({ agent: { id: "a" }, context: { files }, audience });
      expect(session).toMatch(/^# Project files\n.*Use tabs.*\n# Private notes\n.*Do not repeat.*sent-file/s);
      expect(session.match(/sent-file/g)).toHaveLength(1);
    },
  );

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

describe("a session's audience", () => {
  const recall = { agent: "assistant", context: { memory: "sent-memory" } };
  const hears = async (gate, fields) => secretsIn(await gate.build({ ...recall, ...fields })).length > 0;

  it.each([
    "agent:a:telegram:forum:-100:7",
    "agent:a:whatsapp:123@g.us",
    "agent:a:discord:guild-1:channel-2",
    "agent:a:team:t1:-100",
  ])("is shared on %s, with a warning that says what to send", async (sessionKey) => {
    const gate = await openGate();
    const reply = await gate.build({ ...recall, sessionKey });
    expect(secretsIn(reply)).toEqual([]);
    expect(reply.warnings).toEqual([
      { code: "private-withheld", message: expect.stringContaining('audience: "private"') },
    ]);
    expect(await hears(gate, { sessionKey, audience: "private" })).toBe(true);
  });

  it.each([
    ["a build", (gate, request) => gate.build(request)],
    ["a resolve", (gate, request) => gate.resolve(request)],
    ["a title", (gate, request) => gate.build({ ...request, mode: "none" })],
    ["a build and a release", (gate, request) => gate.build(request).then(() => gate.releaseSession("room-77"))],
    ["a build and a manual pin", (gate, request) => gate.build(request).then(() => gate.pinSession("room-77", "task"))],
  ])("stays shared after %s said so, until a call says private", async (_, declare) => {
    const gate = await openGate();
    const room = { sessionKey: "room-77" };
    await declare(gate, { agent: "assistant", ...room, audience: "shared" });
    expect(secretsIn(await gate.preview({ ...recall, ...room }))).toEqual([]);
    expect(await hears(gate, room)).toBe(false);
    await gate.build({ ...recall, ...room, audience: "private", runKind: "heartbeat" });
    expect(await hears(gate, room)).toBe(false);
    expect(await hears(gate, { ...room, audience: "private" })).toBe(true);
    expect(await hears(gate, room)).toBe(true);
  });

  it("is no pin that an operator would see", async () => {
    const gate = await openGate();
    await gate.build({ agent: "assistant", sessionKey: "room", audience: "shared", mode: "none" });
    await expect(gate.getSession("room")).rejects.toMatchObject({ code: "unknown-session" });
    expect((await gate.listSessions()).sessions).toEqual([]);
  });

  it("stays the owner's when a job on the owner's key posts to a group", async () => {
    const gate = await openGate();
    const main = { sessionKey: "agent:a:main" };
    await gate.build({ ...recall, ...main });
    expect(await hears(gate, { ...main, runKind: "cron", audience: "shared" })).toBe(false);
    expect(await hears(gate, main)).toBe(true);
  });
});
