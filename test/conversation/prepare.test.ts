import { describe, expect, it } from "vitest";
import { createClient } from "../../src/client/index.ts";
import { findAll } from "../providers/limits.ts";
import { openApp } from "../support/app.ts";
import { openGate } from "../support/catalog.ts";
import { launchServer } from "../support/launch.ts";
import { linesOf, SHAPES } from "./shapes.ts";

const MODELS = {
  anthropic: "claude-opus-5-5",
  "openai-chat": "gpt-5.6-sol",
  "openai-responses": "gpt-5.6-sol",
  gemini: "gemini-3.1-pro",
  bedrock: "anthropic.claude-opus-5-5",
};
const { ask, tool } = SHAPES.anthropic;
const short = { cache_control: { type: "ephemeral" } };

/** One conversation. Each request is checked as its provider would. */
function talk(gate, format = "anthropic", fixed = {}) {
  const shape = SHAPES[format];
  const model = fixed.model ?? MODELS[format];
  const it = { gate, messages: [shape.ask("Hi.")], step: undefined, state: undefined };
  return Object.assign(it, {
    async call(fields = {}) {
      const request = { agent: "assistant", sessionKey: "agent:assistant:main", format, model, ...fixed, ...fields };
      it.step = await it.gate.prepare(request, it.messages, it.state);
      it.state = it.step.state;
      shape.check(it.step.request, model);
      return Object.assign(linesOf(it.step.request), { step: it.step });
    },
    useTool: () => it.messages.push(...shape.step(it.step.request, `t${it.messages.length}`, model)),
    askAgain: () => it.messages.push(...shape.answer(it.step.request, "a", model), shape.ask("More.")),
  });
}

const recall = (memory, now = "09:00") => ({ context: { memory, now } });
const extend = (later, earlier) => expect(later.slice(0, earlier.length)).toEqual([...earlier]);

describe("prepare", () => {
  it("gives system text, tools, history and turn with four markers, and stores nothing in the messages", async () => {
    const chat = talk(await openGate());
    const tools = ["ask_user", "write", "spawn_agent", "read"].map(tool);
    const { request, reply } = (await chat.call({ tools, ...recall("Tea.") })).step;
    expect(request.tools).toEqual([
      tool("read"),
      { ...tool("write"), ...short },
      tool("spawn_agent"),
      tool("ask_user"),
    ]);
    expect(request.system).toEqual(reply.request.system);
    expect(request.messages).toEqual([
      ask([
        { type: "text", text: "Hi." },
        { type: "text", text: "Current time: 09:00", ...short },
      ]),
    ]);
    expect(findAll(request, "cache_control")).toHaveLength(4);
    expect(chat.messages).toEqual([ask("Hi.")]);
  });

  it("adds nothing in a tool loop for a new time alone, and a checklist once", async () => {
    const chat = talk(await openGate(), "anthropic", { sessionKey: "agent:assistant:heartbeat" });
    let lines: string[];
    for (const context of [{ now: "09:00" }, { now: "09:01" }, { now: "09:02", notes: "Rain." }]) {
      lines = await chat.call({ context });
      chat.useTool();
    }
    expect(lines.join().match(/periodic check|09:0\d|Rain/g)).toEqual(["periodic check", "09:00", "09:02", "Rain"]);
  });

  it("drops the caller's markers, wherever it moves them, and marks the saved text anew", async () => {
    const chat = talk(await openGate(), "anthropic", { tools: [{ ...tool("read"), ...short }, tool("write")] });
    chat.messages[0] = ask([{ type: "text", text: "Hi.", ...short }]);
    const first = await chat.call(recall("Tea."));
    chat.messages[0] = ask("Hi.");
    chat.askAgain();
    const second = await chat.call({ ...recall("Tea."), retention: "long" });
    extend(second, first);
    expect(findAll(second.step.request, "cache_control")).toEqual(Array(4).fill({ type: "ephemeral", ttl: "1h" }));
    expect(second.step.reply.warnings).toEqual([]);
    expect(findAll((await chat.call({ ...recall("Tea."), retention: "off" })).step.request, "cache_control")).toEqual(
      [],
    );
  });

  it("keeps the last request's cache entry in reach after many parallel calls", async () => {
    const chat = talk(await openGate(), "anthropic", { tools: [tool("read")], ...recall("Tea.") });
    await chat.call();
    const ids = [...Array(12).keys()].map(String);
    chat.messages.push(
      { role: "assistant", content: ids.map((id) => ({ type: "tool_use", id, name: "read", input: {} })) },
      ask(ids.map((id) => ({ type: "tool_result", tool_use_id: id, content: "Result." }))),
    );
    const { messages } = (await chat.call()).step.request;
    expect(messages.map((message) => findAll(message, "cache_control").length)).toEqual([1, 0, 1]);
  });

  it("holds an update back while a programmatic call is pending, and gives it afterwards", async () => {
    const chat = talk(await openGate());
    await chat.call(recall("Tea."));
    chat.useTool();
    chat.messages[1].content[1].caller = { type: "code_execution_20250825", tool_id: "s" };
    const pending = await chat.call(recall("Rice."));
    expect(pending.step.request.messages.at(-1)).toEqual(chat.messages.at(-1));
    chat.useTool();
    const later = await chat.call(recall("Rice."));
    extend(later, pending);
    expect(later.at(-1)).toMatch(/^system: .*Rice/s);
  });

  it("starts afresh at a user's message once its updates are long, and never inside a loop", async () => {
    const chat = talk(await openGate());
    const memory = (n) => recall(`Recall ${n}. ${"A fact worth keeping. ".repeat(700)}`);
    await chat.call(memory(0));
    for (let n = 1; n <= 9; n++) {
      chat.useTool();
      expect((await chat.call(memory(n))).step.reply.continued).toBe(true);
    }
    chat.askAgain();
    expect((await chat.call(memory(9))).join().match(/Recall \d/g)).toEqual(["Recall 9"]);
  });

  it("leaves thinking out after a fresh start, in that call and later ones, and keeps what is new", async () => {
    const chat = talk(await openGate());
    const thoughts = async (fields) => (await chat.call(fields)).filter((line) => line.includes("signature")).length;
    await chat.call();
    chat.useTool();
    expect(await thoughts({})).toBe(1);
    chat.useTool();
    expect(await thoughts({ plan: true })).toBe(0);
    chat.useTool();
    expect(await thoughts({ plan: true })).toBe(1);
  });

  it("keeps the thinking of an older Claude, which a tool loop needs and no change makes invalid", async () => {
    const gate = await openGate();
    const messages = [ask("Hi."), ...SHAPES.anthropic.step({ system: [], messages: [] }, "t")];
    const { request } = await gate.prepare(
      { agent: "coder", format: "anthropic", model: "claude-haiku-4-5" },
      messages,
    );
    expect(request.messages[1]).toEqual(messages[1]);
  });

  it("starts afresh from a state that was not saved after later calls, whose thinking it cannot vouch for", async () => {
    const chat = talk(await openGate());
    const { state } = (await chat.call(recall("Tea."))).step;
    chat.useTool();
    await chat.call(recall("Rice."));
    chat.useTool();
    chat.state = state;
    expect((await chat.call(recall("Rice."))).step.reply.continued).toBe(false);
  });

  it.each([
    ["of another version", (state) => ({ ...state, version: 2 })],
    ["with altered text", (state) => JSON.parse(JSON.stringify(state).replace("Tea.", "Gin."))],
    ["that lost a field", ({ additions, ...state }) => state],
    ["that is text", JSON.stringify],
    ["that is a number", () => 7],
    ["that is a list", () => [null]],
  ])("starts afresh from a state %s", async (_name, damage) => {
    const chat = talk(await openGate());
    await chat.call(recall("Tea."));
    chat.askAgain();
    chat.state = damage(chat.state);
    const lines = await chat.call(recall("Tea.", "09:05"));
    expect(lines.join().match(/Tea\.|Gin\.|09:0\d/g)).toEqual(["Tea.", "09:05"]);
  });

  it("goes on from a state and a history whose fields a database has put in another order", async () => {
    const sorted = (_key, value) =>
      value?.constructor === Object ? Object.fromEntries(Object.entries(value).reverse()) : value;
    const chat = talk(await openGate(), "openai-responses");
    await chat.call();
    chat.askAgain();
    [chat.state, chat.messages] = JSON.parse(JSON.stringify([chat.state, chat.messages], sorted));
    expect((await chat.call()).step.reply.continued).toBe(true);
  });

  it("gives nothing of another session's state, even with the same messages", async () => {
    const chat = talk(await openGate());
    await chat.call({ context: { memory: "Tea.", notes: "Gin." } });
    chat.askAgain();
    expect((await chat.call({ sessionKey: "agent:assistant:slack:direct:u2" })).join()).not.toMatch(/Tea\.|Gin\./);
  });

  it.each([
    [{ format: "parts" }, [], "provider's format"],
    [{ format: "anthropic" }, "Hi.", "list of messages"],
    [{ format: "anthropic" }, [null], "list of messages"],
    [{ format: "anthropic", tools: "read" }, [], "tools"],
    [{ format: "anthropic", tools: [null] }, [], "tools"],
  ])("names what is wrong with %j and %j", async (fields, messages, cause) => {
    await expect((await openGate()).prepare({ agent: "coder", ...fields }, messages)).rejects.toThrow(cause);
  });
});

describe.each(Object.keys(MODELS))("prepare in %s", (format) => {
  const shape = SHAPES[format];
  const namesIn = (lines) =>
    lines
      .filter((line) => line.startsWith("tools"))
      .join()
      .match(/(?<="name":")\w+/g);

  it("gives the run's tools in order, without promptgate's own fields", async () => {
    const tools = ["ask_user", "write", "crm_get", "read"].map(shape.tool);
    if (format !== "gemini") tools[2].readOnly = true;
    const lines = await talk(await openGate(), format).call({ tools, unattended: true });
    expect(namesIn(lines)).toEqual(["crm_get", "read", "write"]);
    expect(lines.join()).not.toContain("readOnly");
  });

  it("gives no tools for bare names, or for definitions in another shape", async () => {
    const other = SHAPES[format === "bedrock" ? "anthropic" : "bedrock"];
    expect(namesIn(await talk(await openGate(), format).call({ tools: ["read", other.tool("write")] }))).toBeNull();
  });

  it("makes a legal request of a tool loop when no tool is left", async () => {
    const chat = talk(await openGate(), format, { tools: [shape.tool("write")] });
    await chat.call();
    chat.useTool();
    const lines = await chat.call({ plan: true });
    expect(namesIn(lines)).toBeNull();
    if (format === "bedrock") expect(findAll(lines.step.request, "toolUse")).toEqual([]);
  });

  it("puts the caller's own system text after ours, and starts afresh when that changes", async () => {
    const own = (text) => ({ ...shape.ask(text), role: "system" });
    const chat = talk(await openGate(), format, recall("Tea."));
    chat.messages.unshift(own("Be brief."));
    const lines = await chat.call();
    expect(lines.slice(1, 4)).toEqual([expect.stringContaining("Tea."), "system: Be brief.", "user: Hi."]);
    chat.askAgain();
    expect((await chat.call()).step.reply.continued).toBe(true);
    chat.askAgain();
    chat.messages[0] = own("Be thorough.");
    expect((await chat.call()).step.reply.continued).toBe(false);
  });
});

describe("a conversation over HTTP", () => {
  it("goes on across a restart, and across replicas that share nothing", async () => {
    const start = async () => {
      const server = await launchServer([]);
      return Object.assign(server, { client: createClient({ baseUrl: server.url }) });
    };
    await using one = await start();
    const chat = talk(one.client, "anthropic", { tools: [tool("read")] });
    let last = await chat.call(recall("Recall 0."));
    await one.stop();
    await using restarted = await start();
    await using other = await start();
    for (const [n, server] of [restarted, other, restarted, other].entries()) {
      chat.askAgain();
      chat.gate = server.client;
      const lines = await chat.call(recall(`Recall ${n + 1}.`));
      extend(lines, last);
      expect(lines.at(-1)).toContain(`Recall ${n + 1}.`);
      last = lines;
    }
  });
});

describe("prepare while the service is down", () => {
  async function connect() {
    const baseUrl = await (await openApp()).listen();
    const line = { isDown: false };
    const open = () =>
      createClient({ baseUrl, fetch: (...args) => (line.isDown ? Promise.reject(new TypeError()) : fetch(...args)) });
    return { line, open, client: open() };
  }

  it.each(Object.keys(MODELS))(
    "goes on from a state in %s, in a new process too, without the old time",
    async (format) => {
      const { line, open, client } = await connect();
      const chat = talk(client, format, { tools: [SHAPES[format].tool("read")] });
      await chat.call(recall("Tea."));
      chat.askAgain();
      let last = await chat.call(recall("Rice.", "09:01"));
      const cacheKey = last.step.request.prompt_cache_key;
      line.isDown = true;
      [chat.gate, chat.state] = [open(), JSON.parse(JSON.stringify(chat.state))];
      for (const move of [chat.useTool, chat.askAgain]) {
        move();
        const lines = await chat.call(recall("Rice.", "09:30"));
        extend(lines, last);
        expect([lines.step.reply.stale, lines.step.request.prompt_cache_key]).toEqual([true, cacheKey]);
        expect(
          lines
            .join()
            .match(/Rice|09:\d\d/g)
            .sort(),
        ).toEqual(["09:00", "09:01", "Rice"]);
        last = lines;
      }
      line.isDown = false;
      chat.askAgain();
      extend(await chat.call(recall("Gin.")), last);
    },
  );

  it("gives a failed call its update again, and a first call its system text", async () => {
    const { line, client } = await connect();
    const chat = talk(client);
    for (const memory of ["Tea.", "Rice."]) {
      line.isDown = false;
      const good = await chat.call(recall(memory));
      line.isDown = true;
      expect((await chat.call(recall(memory))).step.request).toEqual(good.step.request);
      chat.askAgain();
    }
  });

  it.each([
    ["new recall", () => recall("Rice.")],
    ["new notes", () => ({ context: { memory: "Tea.", notes: "Never refund." } })],
    ["a restriction", () => ({ plan: true })],
    ["a pin", (chat) => chat.gate.pinSession("agent:assistant:main", "task").then(() => ({}))],
    ["a refusal", (chat) => chat.call({ role: "nobody" }).catch(() => ({}))],
    ["no state", (chat) => void Object.assign(chat, { state: undefined })],
  ])("throws after %s", async (_name, change) => {
    const { line, client } = await connect();
    const chat = talk(client, "anthropic", recall("Tea."));
    await chat.call();
    chat.askAgain();
    const fields = await change(chat);
    line.isDown = true;
    await expect(chat.call(fields)).rejects.toMatchObject({ code: "unreachable" });
  });

  it("throws for an edited history whose saved system text is out of date", async () => {
    const { line, client } = await connect();
    const chat = talk(client);
    await chat.call(recall("Tea."));
    chat.askAgain();
    await chat.call(recall("Rice."));
    line.isDown = true;
    chat.messages = [ask("A summary.")];
    await expect(chat.call(recall("Rice."))).rejects.toMatchObject({ code: "unreachable" });
  });
});
