import { describe, expect, it } from "vitest";
import { createClient } from "../../src/client/index.ts";
import { createRecent } from "../../src/client/recent.ts";
import { openApp } from "../support/app.ts";

/** A client of a real service, over a line that the test can watch and cut. */
async function connect(files?) {
  const baseUrl = await (await openApp(files)).listen();
  const line = { fault: undefined, prefixesSent: 0 };
  const client = createClient({
    baseUrl,
    async fetch(url, init) {
      if (line.fault === "down") throw new TypeError("fetch failed");
      if (line.fault) return new Response("<html>", { status: line.fault });
      const response = await fetch(url, init);
      if ((await response.clone().text()).includes('"prompt":{"prefix":"')) line.prefixesSent++;
      return response;
    },
  });
  return { client, line, plain: (request) => createClient({ baseUrl }).build(request) };
}

const chat = { agent: "assistant", sessionKey: "agent:assistant:main", context: { memory: "Tea.", now: "09:00" } };

describe("known prefixes", () => {
  it("cross the wire once for all the sessions that share one", async () => {
    const { client, line, plain } = await connect();
    const { prefix } = (await plain({ agent: "coder" })).prompt;
    for (const sessionKey of ["a", "a", "b", undefined]) {
      const reply = await client.build({ agent: "coder", sessionKey, context: { memory: `For ${sessionKey}.` } });
      expect(reply.prompt.prefix).toBe(prefix);
    }
    expect(line.prefixesSent).toBe(1);
  });

  it("never stand in for another prefix, with calls racing and replies edited", async () => {
    const { client, plain } = await connect();
    const requests = [["read"], ["exec"], []].map((tools) => ({ agent: "coder", tools }));
    const expected = await Promise.all(requests.map(async (request) => (await plain(request)).prompt.prefix));
    expect(new Set(expected).size).toBe(3);
    for (let round = 0; round < 3; round++) {
      const replies = await Promise.all(requests.map((request) => client.build(request)));
      expect(replies.map((reply) => reply.prompt.prefix)).toEqual(expected);
      for (const reply of replies) reply.prompt.prefix = "edited";
    }
  });
});

describe("while the service is down", () => {
  it.each(["down", 500, 502, 503])(
    "a session gets its last text, marked stale, without the old time (%s)",
    async (fault) => {
      const { client, line } = await connect();
      await client.build(chat);
      const good = await client.build(chat);
      line.fault = fault;
      const later = {
        context: { now: "09:05", memory: "Tea." },
        sessionKey: chat.sessionKey,
        agent: "assistant",
      };
      expect(await client.build(later)).toMatchObject({
        stale: true,
        prompt: { prefix: good.prompt.prefix, session: expect.stringContaining("Tea."), turn: "" },
        tools: good.tools,
        tokens: { turn: 0, total: good.tokens.total - good.tokens.turn },
      });
      line.fault = undefined;
      expect(await client.build(later)).toMatchObject({
        stale: false,
        prompt: { turn: expect.stringContaining("09:05") },
      });
    },
  );

  it("a heartbeat keeps its checklist and its notes", async () => {
    const { client, line } = await connect();
    const beat = (now) => ({ ...chat, runKind: "heartbeat", context: { now, notes: "Never refund." } });
    const good = await client.build(beat("09:00"));
    line.fault = "down";
    const { prompt, turnSections } = await client.build(beat("09:30"));
    expect(prompt.turn).toMatch(/HEARTBEAT_OK.*Never refund/s);
    expect(prompt.turn).toBe(good.prompt.turn.replace("Current time: 09:00\n\n", ""));
    expect(turnSections.map(({ start, end }) => prompt.turn.slice(start, end)).join("\n\n")).toBe(prompt.turn);
  });

  it("a turn with the time among its instructions fails at another time", async () => {
    const section = "---\nmodes: [full]\nlayer: turn\n---\nIt is {{ context.now }}.\nWake nobody before 08:00.";
    const { client, line } = await connect({ "sections/now.md": section });
    await client.build(chat);
    line.fault = "down";
    expect((await client.build(chat)).prompt.turn).toContain("Wake nobody");
    await expect(client.build({ ...chat, context: { memory: "Tea.", now: "09:05" } })).rejects.toThrow("reached");
  });

  it("a session that has become shared gets no text from before", async () => {
    const { client, line } = await connect();
    const room = { ...chat, sessionKey: "room-77" };
    await client.build(room);
    await client.build({ ...room, runKind: "cron", audience: "shared" });
    line.fault = "down";
    await expect(client.build(room)).rejects.toMatchObject({ code: "unreachable" });
  });

  it("a provider's request comes back as it was sent, whatever the caller did to it", async () => {
    const { client, line } = await connect();
    const request = { ...chat, format: "anthropic", model: "claude-opus-5" };
    const good = await client.build(request);
    const system = good.request.system.splice(0);
    line.fault = "down";
    expect(await client.build(request)).toMatchObject({ stale: true, request: { system }, turn: good.turn });
  });

  it("a request that differs in anything else fails", async () => {
    const { client, line } = await connect();
    await client.build(chat);
    line.fault = "down";
    const changes = [
      { sessionKey: "agent:assistant:other" },
      { agent: "coder" },
      { audience: "shared" },
      { plan: true },
      { tools: ["read"] },
      { mode: "task" },
      { model: "gpt-5" },
      { format: "text" },
      { context: { memory: "Coffee." } },
      { context: { ...chat.context, notes: "Never refund." } },
    ];
    for (const change of changes)
      await expect(client.build({ ...chat, ...change })).rejects.toMatchObject({ code: "unreachable" });
  });

  it("a call with no session fails, and so does a child, whose parent may have been restricted", async () => {
    const { client, line } = await connect();
    const child = { agent: "assistant", sessionKey: "child", role: "general", parent: chat.sessionKey };
    for (const request of [chat, child, { agent: "coder" }]) await client.build(request);
    line.fault = "down";
    await expect(client.build({ agent: "coder" })).rejects.toMatchObject({ code: "unreachable" });
    await expect(client.build(child)).rejects.toMatchObject({ code: "unreachable" });
  });

  it("a chat keeps its text though a heartbeat and a title ran on its key since", async () => {
    const { client, line } = await connect();
    for (const side of [{}, { runKind: "heartbeat" }, { mode: "none" }]) await client.build({ ...chat, ...side });
    line.fault = "down";
    expect(await client.build(chat)).toMatchObject({ stale: true, mode: "full", runKind: "chat" });
  });

  it.each([400, 401, 404, 422, 429])("a %i is never hidden, then or in a later outage", async (status) => {
    const { client, line } = await connect();
    await client.build(chat);
    line.fault = status;
    await expect(client.build(chat)).rejects.toMatchObject({ status });
    line.fault = "down";
    await expect(client.build(chat)).rejects.toMatchObject({ code: "unreachable" });
  });

  it.each(["pinSession", "releaseSession"])("text from before %s is not used", async (method) => {
    const { client, line } = await connect();
    const neighbour = { ...chat, sessionKey: `${chat.sessionKey}2` };
    for (const request of [chat, neighbour]) await client.build(request);
    await (method === "pinSession"
      ? client.pinSession(chat.sessionKey, "minimal")
      : client.releaseSession(chat.sessionKey));
    line.fault = "down";
    await expect(client.build(chat)).rejects.toMatchObject({ code: "unreachable" });
    expect(await client.build(neighbour)).toMatchObject({ stale: true });
  });
});

describe("the client's memory", () => {
  it("lets go of the oldest sessions past its bound", async () => {
    let down = false;
    const body = JSON.stringify({ text: "x".repeat(1_000_000), turn: "", turnSections: [], tokens: {} });
    const client = createClient({
      baseUrl: "http://127.0.0.1",
      fetch: async () => new Response(body, { status: down ? 503 : 200 }),
    });
    const build = (n) => client.build({ agent: "a", sessionKey: `s${n}`, format: "text" });
    for (let n = 0; n < 40; n++) await build(n);
    down = true;
    await expect(build(0)).rejects.toMatchObject({ status: 503 });
    expect((await build(39)).stale).toBe(true);
  });

  it("keeps what was read lately, and is not emptied by one text too large for it", () => {
    const recent = createRecent(3500);
    for (const key of ["a", "b", "c"]) recent.set(key, "x".repeat(1000));
    recent.get("a");
    recent.set("d", "x".repeat(1000));
    recent.set("e", "x".repeat(4000));
    expect(["a", "b", "c", "d", "e"].filter(recent.get)).toEqual(["a", "c", "d"]);
  });
});
