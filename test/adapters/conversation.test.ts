/** What holds in every framework, seen in the requests that reach the provider. */
import { describe, expect, it } from "vitest";
import { createClient } from "../../src/client/index.ts";
import { findAll } from "../providers/limits.ts";
import { openApp } from "../support/app.ts";
import { openGate } from "../support/catalog.ts";
import { CLAUDE, FRAMEWORKS, GPT, INSTRUCTIONS, openApplication } from "./frameworks.ts";
import { startProvider } from "./provider.ts";
import { expectEachToExtendTheLast, read, textOf } from "./wire.ts";

const TOOL_ORDER = ["read", "write", "spawn_agent", "ask_user"];
const MORNING = { memory: "Ann keeps a ketch.", now: "Monday, 09:00" };
const NOON = { memory: "Ann has sold the ketch.", now: "Monday, 12:00" };

async function start(framework, provider, { stream = false, gate = undefined, ...more } = {}) {
  const { url, accepted } = await startProvider({ http2: framework === "LangChain" && provider === "bedrock" });
  const users = { ann: { context: MORNING } };
  gate ??= await openGate();
  return { ...openApplication(framework, { provider, url, stream, gate, users, ...more }), gate, users, accepted };
}

/** Two messages with a tool loop each, and new recall between them. */
async function talk({ ask, users }) {
  expect(await ask("Question one", "ann")).toBe("Done.");
  users.ann.context = NOON;
  expect(await ask("Question two", "ann")).toBe("Done.");
}

const count = (text: string, part: string) => text.split(part).length - 1;
const marked = (blocks) => blocks.filter(({ marker }) => marker);

/** One marker in the history, on its last block or, if that is an update that can take none, on the one before. */
function expectHistoryMarkers(accepted) {
  for (const body of accepted) {
    const { history } = read(body);
    const isUnmarkable = history.at(-1).role === "system" && !body.input;
    expect(marked(history)).toEqual([history.at(isUnmarkable ? -2 : -1)]);
  }
}

const combinations = (providers, streams) =>
  Object.keys(FRAMEWORKS).flatMap((name) => providers.flatMap((it) => streams.map((stream) => [name, it, stream])));

describe("two messages with a tool loop each, and new recall between them", () => {
  it.each(combinations(["anthropic", "responses", "chat"], [false, true]))(
    "%s on %s, streamed: %s",
    async (framework, provider, stream) => {
      const app = await start(framework, provider, { stream });
      await talk(app);
      const { gate, accepted } = app;
      expect(accepted).toHaveLength(6);
      expectEachToExtendTheLast(accepted);

      const model = provider === "anthropic" ? CLAUDE : GPT;
      const fresh = await gate.preview({ agent: "assistant", model, tools: TOOL_ORDER, context: MORNING });
      for (const body of accepted) {
        const { system, toolNames, markedTools } = read(body);
        expect(system.map(({ text }) => text)).toEqual([fresh.prompt.prefix, fresh.prompt.session, INSTRUCTIONS]);
        expect(system.map(({ marker }) => +Boolean(marker))).toEqual(model === CLAUDE ? [1, 0, 1] : [1, 1, 0]);
        expect(toolNames).toEqual(TOOL_ORDER);
        expect(markedTools).toEqual(model === CLAUDE ? ["write"] : []);
        expect(body.prompt_cache_key).toBe(model === GPT ? fresh.cache.key : undefined);
      }
      expectHistoryMarkers(accepted);

      const { history } = read(accepted[5]);
      expect([MORNING.now, NOON.now, NOON.memory].map((part) => count(textOf(history), part))).toEqual([1, 1, 1]);
      expect(history.find(({ text }) => text.includes(NOON.memory)).role).toBe("system");
      // The mock refuses thinking that was signed for other text, and here none had to be left out.
      expect(findAll(accepted[5], "signature")).toHaveLength(model === CLAUDE ? 5 : 0);

      const stored = JSON.stringify(await app.stored("ann"));
      expect(stored).toContain("Question two");
      expect(stored).not.toMatch(/ketch|Monday|cache_?control|breakpoint/i);
      expect(stored).not.toContain(fresh.prompt.prefix.split("\n")[0]);

      const { calls, tokens } = (await gate.stats()).bill.reported;
      expect({ calls, tokens }).toEqual({ calls: 6, tokens: { plain: 2400, read: 3600, written: 0 } });
    },
  );

  it.each([
    ["the AI SDK", "bedrock", { marks: true }],
    ["the AI SDK", "google", {}],
    ["the AI SDK", "google", { stream: true }],
    ["the AI SDK", "openrouter", { marks: true }],
    ["the AI SDK", "openrouter", { marks: true, stream: true }],
    ["the AI SDK", "litellm", { marks: true }],
    ["the AI SDK", "compatible", {}],
    ["LangChain", "bedrock", { marks: true }],
    ["LangChain", "google", {}],
    ["LangChain", "openrouter", { marks: true }],
    ["LangChain", "compatible", {}],
    ["the Agents SDK", "openrouter", { marks: true }],
    ["the Agents SDK", "compatible", {}],
  ])("%s on %s, %o", async (framework, provider, { marks, stream }) => {
    const app = await start(framework, provider, { stream });
    await talk(app);
    expectEachToExtendTheLast(app.accepted);
    const { system, history, toolNames } = read(app.accepted[5]);
    expect(toolNames).toEqual(TOOL_ORDER);
    expect(textOf(system)).toMatch(/^You are Assistant.*keeps a ketch.*harbour office\.$/s);
    expect(marked(system)).toHaveLength(marks ? 2 : 0);
    if (marks) expectHistoryMarkers(app.accepted);
    else expect(marked(history)).toEqual([]);
    // None of these is known to keep a system message at its place in the history.
    expect(history.filter(({ text }) => text.includes(NOON.memory)).map(({ role }) => role)).toEqual(["user"]);
    expect(JSON.stringify(await app.stored("ann"))).not.toMatch(/ketch|Monday|cache_?control|cachePoint/i);
    expect((await app.gate.stats()).bill.reported.tokens).toEqual({ plain: 2400, read: 3600, written: 0 });
  });
});

describe("inside a tool loop", () => {
  it.each([
    ...combinations(["anthropic", "responses", "chat", "compatible"], [false]),
    ...combinations(["bedrock", "google"], [false]).filter(([framework]) => framework !== "the Agents SDK"),
  ])("%s on %s sends new recall and notes after the results", async (framework, provider) => {
    const onTool = (runs) => Object.assign(app.users.ann, { context: { ...NOON, notes: `Note ${Math.max(runs, 2)}` } });
    const app = await start(framework, provider, { onTool });
    await app.ask("Question one", "ann");
    await app.ask("Thanks", "ann");
    expectEachToExtendTheLast(app.accepted);
    const text = textOf(read(app.accepted[2]).history);
    expect(text).toMatch(/tool has run.*tool has run.*Note 2.*tool has run.*Note 3/s);
    expect(count(text, NOON.memory)).toBe(1);
  });
});

describe.each(Object.keys(FRAMEWORKS))("%s", (framework) => {
  const provider = framework === "the Agents SDK" ? "responses" : "anthropic";

  it("keeps apart twelve users who talk at once through one middleware", async () => {
    const names = Array.from({ length: 12 }, (_, at) => `user${at}x`);
    const gate = createClient({ baseUrl: await (await openApp()).listen() });
    const app = await start(framework, provider, { gate, stream: true });
    await Promise.all(
      names.map(async (name) => {
        for (const round of [1, 2]) {
          app.users[name] = { context: { memory: `Secret ${round} of ${name}`, now: `Day ${round}` } };
          await app.ask(`Question from ${name}`, name);
        }
      }),
    );
    const byUsers = Map.groupBy(app.accepted, (body) => [...new Set(JSON.stringify(body).match(/user\d+x/g))].join());
    expect([...byUsers.keys()].sort()).toEqual(names.toSorted());
    for (const bodies of byUsers.values()) expectEachToExtendTheLast(bodies);
    await gate.close();
    expect((await gate.stats()).bill.reported.calls).toBe(72);
  });

  it("starts afresh for a plan, without the tools that write and the thinking from before", async () => {
    const app = await start(framework, "anthropic");
    await app.ask("Question one", "ann");
    app.users.ann = { context: NOON, plan: true };
    await app.ask("Question two", "ann");
    const { toolNames, row } = read(app.accepted[5]);
    expect(toolNames).toEqual(["read", "spawn_agent", "ask_user"]);
    expect(row.join()).not.toMatch(/keeps a ketch|09:00/);
    expect(findAll(app.accepted[5], "signature")).toHaveLength(2);
    expectEachToExtendTheLast(app.accepted.slice(3));
  });

  it.each([false, true])("does not run a tool that was taken out, streamed: %s", async (stream) => {
    const app = await start(framework, provider, { stream });
    app.users.ann.plan = true;
    await expect(app.ask("Question: call write", "ann")).rejects.toThrow(/called write, .* \(plan\)/);
    expect(app.ran).toEqual([]);
    expect((await app.gate.stats()).bill.reported.calls).toBe(1);
  });

  it.each(["anthropic", "responses"])("asks %s for the long lifetime, or for no cache", async (provider) => {
    const app = await start(framework, provider);
    const markersIn = (body) => [...findAll(body, "cache_control"), ...findAll(body, "prompt_cache_breakpoint")];
    app.users.ann.retention = "long";
    await app.ask("Question one", "ann");
    const lifetimes = provider === "anthropic" ? ["1h", "1h", "1h", "1h"] : ["12h", "12h", "12h"];
    expect(markersIn(app.accepted[2]).map(({ ttl }) => ttl)).toEqual(lifetimes);
    app.users.ann.retention = "off";
    await app.ask("Thanks", "ann");
    expect(markersIn(app.accepted[3])).toEqual([]);
    expect(app.accepted[3].prompt_cache_options).toEqual(provider === "responses" ? { mode: "explicit" } : undefined);
    expectEachToExtendTheLast(app.accepted);
  });

  it.each([false, true])("goes on after a fresh start that failed, streamed: %s", async (stream) => {
    const app = await start(framework, provider, { stream });
    await app.ask("Question one", "ann");
    app.users.ann = { plan: true, context: { notes: "Fail this call" } };
    await expect(app.ask("Hello", "ann")).rejects.toThrow("The call has failed");
    app.users.ann = { context: NOON };
    await app.ask("Hello", "ann");
    expectEachToExtendTheLast(app.accepted.toSpliced(3, 1));
  });

  it("goes on while the service is down", async () => {
    const service = await openApp();
    const app = await start(framework, provider, { gate: createClient({ baseUrl: await service.listen() }) });
    await app.ask("Question one", "ann");
    service.app.server.closeAllConnections();
    await service.app.close();
    expect(await app.ask("Question two", "ann")).toBe("Done.");
    expectEachToExtendTheLast(app.accepted);
  });
});
