import { crc32 } from "node:zlib";
import * as fc from "fast-check";
import { describe, expect, it } from "vitest";
import { openGate, tempFolder, writeFiles } from "../support/catalog.ts";
import { codesOf } from "../support/prompts.ts";

const FILES = {
  "agents/bot/SOUL.md": "Be calm.",
  "agents/bot/AGENTS.md": "Check twice.",
  "agents/bot/MEMORY.md": "Born in May.\n",
  "agents/other/SOUL.md": "Be calm.",
};
const context = { memory: "Likes tea.", environment: { cwd: "/a" }, now: "09:00" };
const CHAT = {
  agent: "bot",
  sessionKey: "agent:bot:main",
  model: "claude-opus-5-5",
  format: "anthropic",
  tools: ["read", "edit"],
  context,
};

/** `next` builds after the first reply, with these fields changed and these files written. */
async function begin(first = {}) {
  const templates = tempFolder(FILES);
  const gate = await openGate(undefined, { templates });
  const start = await gate.build({ ...CHAT, ...first });
  async function next(fields = {}, files = {}) {
    writeFiles(templates, files);
    await gate.reload();
    return gate.build({ ...CHAT, ...first, after: start.receipt, ...fields });
  }
  return { gate, start, next };
}

describe("a build with `after`", () => {
  it("has no system text where nothing changed, and its turn whole", async () => {
    const { start, next } = await begin();
    expect(start.continued).toBe(false);
    expect(await next({ context: { ...context, now: "09:05" } })).toMatchObject({
      continued: true,
      request: { system: [] },
      update: "",
      turn: "Current time: 09:05",
      cache: { key: start.cache.key, changed: [], updated: [] },
    });
  });

  it.each(["claude-opus-5-5", "claude-sonnet-5"])(
    "gives %s new recall as an update, again on a retry",
    async (model) => {
      const { next } = await begin({ model });
      const fields = { context: { ...context, memory: "Likes rice." } };
      const reply = await next(fields);
      expect(reply).toMatchObject({ continued: true, cache: { changed: [], updated: ["context"] } });
      expect(reply.update).toMatch(/^Newer background.*Likes rice/s);
      expect(reply.update).not.toMatch(/\/a|Born in May|instructions have/);
      expect((await next(fields)).update).toBe(reply.update);
      expect((await next({ ...fields, after: reply.receipt })).update).toBe("");
      expect((await next({ after: reply.receipt })).update).toContain("Likes tea.");
    },
  );

  it("gives an edit as an update where the history has a system role, and keeps the key of the prefix that is sent", async () => {
    const { start, next } = await begin();
    const reply = await next({}, { "agents/bot/SOUL.md": "Be bold." });
    expect(reply).toMatchObject({ continued: true, placement: { updateRole: "system" } });
    expect(reply.cache).toMatchObject({ key: start.cache.key, changed: [], updated: ["agent"] });
    expect(reply.update).toMatch(/^Your instructions.*Be bold/s);
    expect(reply.update).not.toContain("Check twice");
    expect((await next({ after: reply.receipt })).cache.key).toBe(start.cache.key);
  });

  it("gives a private file that grew at its end as an update", async () => {
    const { next } = await begin();
    const reply = await next({}, { "agents/bot/MEMORY.md": "Born in May.\nMoved in June.\n" });
    expect([reply.continued, reply.update]).toEqual([true, expect.stringContaining("Moved in June.")]);
  });

  it("goes on without an update where recall is gone", async () => {
    const { next } = await begin();
    expect(await next({ context: { ...context, memory: null } })).toMatchObject({ continued: true, update: "" });
  });

  it("takes an update's wording from the templates", async () => {
    const { next } = await begin();
    const reply = await next({}, { "partials/update.md": "Neu:", "agents/bot/SOUL.md": "Be bold." });
    expect(reply.update).toMatch(/^Neu:\n/);
  });

  it.each([
    [
      "an edit, with no system role in the history",
      { model: "claude-sonnet-5" },
      {},
      { "agents/bot/SOUL.md": "Be bold." },
    ],
    [
      "an edit, in Gemini's format",
      { format: "gemini", model: "gemini-3.1-pro" },
      {},
      { "agents/bot/SOUL.md": "Be bold." },
    ],
    ["a section that is gone", {}, { context: { memory: "Likes tea." } }],
    ["a private file that lost a line", {}, {}, { "agents/bot/MEMORY.md": "Moved in June.\n" }],
    ["another agent", {}, { agent: "other" }],
    ["another mode", {}, { mode: "task" }],
    ["another model", {}, { model: "claude-opus-5-6" }],
    ["another format", {}, { format: "bedrock" }],
    ["one more tool, which no section reads", {}, { tools: [...CHAT.tools, "crm_get"] }],
    ["a new definition of a tool", {}, { tools: ["edit", { name: "read", description: "Reads." }] }],
    ["a restriction", {}, { plan: true }],
    ["a role", {}, { role: "general" }],
    ["another audience", {}, { audience: "shared" }],
    ["a budget", {}, { budget: { session: 5000 } }],
  ])("is whole after %s", async (_name, first, fields, files?) => {
    const { gate, next } = await begin(first);
    const reply = await next(fields, files);
    expect(reply).toMatchObject({ continued: false, update: "", cache: { updated: [] } });
    expect(reply.request).toEqual((await gate.preview({ ...CHAT, ...first, ...fields })).request);
  });

  it("says that the tools broke the cache, whether or not a section reads the new one", async () => {
    const { next } = await begin();
    expect((await next({ tools: [...CHAT.tools, "crm_get"] })).cache.changed).toEqual(["tools"]);
  });

  it("says that another model broke the cache, though its text is the same", async () => {
    const { start, next } = await begin({ model: "gpt-5.6-sol", format: "openai-responses" });
    expect((await next({ model: "gpt-5.6-terra" })).cache).toMatchObject({
      key: start.cache.key,
      changed: ["variant"],
    });
  });

  it("stays shared where the store has forgotten the session, until a call says private", async () => {
    const room = { ...CHAT, sessionKey: "room-77" };
    let { receipt } = (await begin({ ...room, audience: "shared" })).start;
    for (const _ of ["a restart", "another"]) {
      const reply = await (await openGate(FILES)).build({ ...room, after: receipt });
      expect(reply).toMatchObject({ audience: "shared", continued: true, update: "" });
      receipt = reply.receipt;
    }
    const lifted = await (await openGate(FILES)).build({ ...room, after: receipt, audience: "private" });
    expect(JSON.stringify(lifted.request)).toContain("Likes tea.");
  });

  it("takes null for absent", async () => {
    const { next } = await begin();
    const nulls = { parent: null, role: null, plan: null, budget: null, audience: null, mode: null, tenant: null };
    expect((await next(nulls)).continued).toBe(true);
  });

  it("gives a child with saved text no updates", async () => {
    const { gate, next } = await begin();
    const child = { sessionKey: "agent:bot:subagent:1", role: "general", parent: CHAT.sessionKey };
    const { receipt: after } = await gate.build({ ...CHAT, ...child });
    const fields = { ...child, after, context: { environment: { cwd: "/b" } } };
    const reply = await next(fields, { "agents/bot/AGENTS.md": "Check once." });
    expect(reply).toMatchObject({ continued: true, update: "" });
  });

  it("needs a provider's format", async () => {
    const { next } = await begin();
    await expect(next({ format: "parts" })).rejects.toMatchObject({ status: 400, issues: [{ path: "after" }] });
  });
});

describe("a receipt", () => {
  it("is safe in a URL, and holds no text and no session key", async () => {
    const { start } = await begin();
    expect(start.receipt).toMatch(/^[\w.~-]+$/);
    const decoded = start.receipt.split(".").map((part) => Buffer.from(part, "base64url").toString("latin1"));
    expect(decoded.join()).not.toMatch(/tea|calm|May|:main/);
  });

  it("of another session gets a whole reply with a warning, and none of that session's text", async () => {
    const { next } = await begin();
    const reply = await next({ sessionKey: "agent:bot:slack:direct:u2", context: {} });
    expect([reply.continued, codesOf(reply)]).toEqual([false, ["receipt-unusable"]]);
    expect(JSON.stringify(reply)).not.toMatch(/Likes tea|Born in May/);
  });

  it("that is cut, altered or made up gets a whole reply with a warning", async () => {
    const { gate, start } = await begin();
    const { receipt, request } = start;
    const place = fc.nat(receipt.length - 1);
    const damaged = fc.oneof(
      place.map((at) => receipt.slice(0, at)),
      fc.tuple(place, fc.string()).map(([at, text]) => `${receipt.slice(0, at)}!${text}${receipt.slice(at + 1)}`),
      fc.string({ unit: "binary" }),
    );
    const property = fc.property(damaged, async (after) => {
      const reply = await gate.build({ ...CHAT, after });
      expect([reply.continued, reply.request, codesOf(reply)]).toEqual([false, request, ["receipt-unusable"]]);
    });
    await fc.assert(property, { seed: 3, numRuns: 200 });
  });

  it("that is forged, checksum and all, gets this request's text or none", async () => {
    const { gate, start } = await begin();
    const [version, call, ...outline] = start.receipt.split(".").slice(0, -1);
    const values = JSON.parse(Buffer.from(call, "base64url").toString());
    const forgery = fc.tuple(fc.nat(values.length + 2), fc.jsonValue(), fc.stringMatching(/^[\w.]{0,200}$/));
    const property = fc.property(forgery, async ([at, value, text]) => {
      const forged = Buffer.from(JSON.stringify(Object.assign([...values], { [at]: value }))).toString("base64url");
      const body = [version, forged, at < values.length ? outline.join(".") : text].join(".");
      const after = `${body}.${crc32(body).toString(36)}`;
      const reply = await gate.build({ ...CHAT, after });
      const { request } = await gate.preview({ ...CHAT, audience: reply.audience });
      expect(reply.request).toEqual(reply.continued ? { system: [] } : request);
      await gate.reportUsage({ receipt: after }, { input_tokens: 5 }).catch(({ status }) => expect(status).toBe(400));
    });
    await fc.assert(property, { seed: 3, numRuns: 300 });
    expect((await gate.stats()).bill.reported.dollars).toBeLessThan(1);
  });

  it("past the limit is refused", async () => {
    const { next } = await begin();
    await expect(next({ after: "x".repeat(1e6) })).rejects.toMatchObject({ code: "limit-exceeded" });
  });
});

describe("an edit to a section that prints the context", () => {
  const file = "agents/bot/sections/where.md";
  const rule = (text) => ({
    [file]: `---\nlayer: session\nmodes: [full]\norder: 500\n---\nIn {{ context.environment.cwd }}, ${text}`,
  });

  it.each(["/a", "/b"])("never goes in a user's message, with the folder now %s", async (cwd) => {
    const { next } = await begin({ model: "claude-sonnet-4-6" });
    const { receipt: after } = await next({ after: null }, rule("never delete."));
    const fields = { after, context: { ...context, environment: { cwd } } };
    expect((await next(fields)).continued).toBe(true);
    expect(await next(fields, rule("delete freely."))).toMatchObject({ continued: false, update: "" });
  });

  it("is told apart from new recall that comes with an edit to a file the chat does not get", async () => {
    const { next } = await begin({ model: "claude-sonnet-4-6" });
    const reply = await next({ context: { ...context, memory: "Rice." } }, { "agents/bot/HEARTBEAT.md": "- Mail" });
    expect(reply).toMatchObject({ continued: true, update: expect.stringContaining("Rice.") });
  });
});
