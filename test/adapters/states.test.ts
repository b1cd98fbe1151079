import { generateText, wrapLanguageModel } from "ai";
import { createClient as createRedis } from "redis";
import { describe, expect, it, vi } from "vitest";
import { promptgateMiddleware } from "../../src/adapters/ai-sdk/index.ts";
import { memoryOf } from "../../src/adapters/states.ts";
import { openGate } from "../support/catalog.ts";
import { launchRedis, REDIS_SERVER } from "../support/redis.ts";
import { AI_SDK_MODELS } from "./frameworks.ts";
import { startProvider } from "./provider.ts";
import { expectEachToExtendTheLast, read, textOf } from "./wire.ts";

/** Each call makes a middleware of its own, as a web route does. */
async function startChat() {
  const { url, accepted } = await startProvider();
  const call = (options, messages) => {
    const middleware = promptgateMiddleware({ agent: "assistant", sessionKey: "chat", ...options });
    return generateText({ model: wrapLanguageModel({ model: AI_SDK_MODELS.anthropic(url), middleware }), messages });
  };
  const history = [];
  async function say(options, memory: string) {
    history.push({ role: "user", content: "Hello" });
    history.push(...(await call({ ...options, context: { memory } }, history)).responseMessages);
  }
  return { call, say, accepted };
}

describe("an adapter's states", () => {
  it.each([{ mode: "none" }, { runKind: "heartbeat" }, { role: "explorer" }, { sessionKey: "other" }])(
    "a call with %o disturbs no chat",
    async (side) => {
      const [gate, { call, say, accepted }] = [await openGate(), await startChat()];
      await say({ gate }, "First recall");
      await call({ gate, ...side }, [{ role: "user", content: "Hello" }]);
      await say({ gate }, "Second recall");
      expectEachToExtendTheLast([accepted[0], accepted[2]]);
      expect(JSON.stringify(accepted[1])).not.toContain("First recall");
    },
  );

  it("a call with the chat's own fields and another first message disturbs no chat", async () => {
    const [gate, { call, say, accepted }] = [await openGate(), await startChat()];
    await say({ gate }, "First recall");
    await call({ gate }, [{ role: "user", content: "Give this a title" }]);
    await say({ gate }, "Second recall");
    expectEachToExtendTheLast([accepted[0], accepted[2]]);
  });

  it("two tenants with one key each have their own", async () => {
    const [library, store, { say, accepted }] = [await openGate(), new Map(), await startChat()];
    const tenants = [];
    // Every call goes to one tenant of the library, so only the adapter can keep the two apart.
    function prepare({ tenant, ...request }, ...rest) {
      tenants.push(tenant);
      return library.prepare(request, ...rest);
    }
    const gate = { ...library, prepare };
    await say({ gate, store, tenant: "acme" }, "Acme's recall");
    await say({ gate, store, tenant: () => "zenith" }, "Zenith's recall");
    expect(tenants).toEqual(["acme", "zenith"]);
    expect(store.size).toBe(2);
    expect(JSON.stringify(accepted[1])).not.toContain("Acme");
  });

  it.skipIf(!REDIS_SERVER && process.env.CI !== "true")(
    "two processes with one Redis go on with each other's conversation",
    async () => {
      await using redis = await launchRedis();
      const store = await createRedis({ url: redis.url }).connect();
      using _connection = { [Symbol.dispose]: () => store.destroy() };
      const { say, accepted } = await startChat();
      await say({ gate: await openGate(), store }, "First recall");
      await say({ gate: await openGate(), store }, "Second recall");
      expectEachToExtendTheLast(accepted);
    },
  );

  it.each([
    ["lost", () => undefined],
    ["cut", (text) => text.slice(0, 500)],
    ["changed", (text) => text.replace("First recall", "Other recall")],
    ["null", () => "null"],
  ])("a state that is %s starts the conversation afresh", async (_, damage) => {
    const [gate, store, { say, accepted }] = [await openGate(), new Map(), await startChat()];
    await say({ gate, store }, "First recall");
    for (const [key, text] of store) store.set(key, damage(text));
    await say({ gate, store }, "Second recall");
    expect(textOf(read(accepted[1]).system)).toContain("Second recall");
    expect(JSON.stringify(accepted[1])).not.toMatch(/First recall|Other recall|signature/);
  });

  it("no call is made whose state could not be saved", async () => {
    const { say, accepted } = await startChat();
    const store = { get: () => undefined, set: () => Promise.reject(new Error("The store is full")) };
    await expect(say({ gate: await openGate(), store }, "Recall")).rejects.toThrow("The store is full");
    expect(accepted).toEqual([]);
  });

  it("the memory forgets the conversation that was used longest ago", async () => {
    const memory = memoryOf(await openGate());
    const state = "x".repeat(1_000_000);
    for (let at = 0; at < 100; at++) {
      memory.set(`chat-${at}`, state);
      memory.get("chat-0");
    }
    const kept = Array.from({ length: 100 }, (_, at) => at).filter((at) => memory.get(`chat-${at}`));
    expect(kept).toHaveLength(63);
    expect(kept.slice(0, 2)).toEqual([0, 38]);
  });
});

describe("an adapter's options", () => {
  it.each([undefined, "", () => undefined])("a sessionKey of %o is refused", async (sessionKey) => {
    const { say } = await startChat();
    await expect(say({ gate: await openGate(), sessionKey }, "Recall")).rejects.toThrow("sessionKey is missing");
  });

  it("a mistake is named", async () => {
    const [opening, { say }] = [openGate(), await startChat()];
    await expect(say({ gate: opening }, "")).rejects.toThrow("gate must be");
    await expect(say({ gate: await opening, tools: ["read"] }, "")).rejects.toThrow("takes no tools option");
    await expect(say({ gate: await opening, contxt: {} }, "")).rejects.toThrow(/contxt/);
  });
});

describe("an adapter's warnings", () => {
  it("say once on the console that memory was withheld, or each time to a listener", async () => {
    const [gate, { say }] = [await openGate(), await startChat()];
    using warn = vi.spyOn(console, "warn").mockImplementation(() => {});
    const [options, heard] = [{ gate, sessionKey: "agent:assistant:web:1" }, []];
    for (const onWarning of [(it) => heard.push(it.code), undefined, undefined])
      await say({ ...options, onWarning }, "Tea.");
    expect(heard).toEqual(["private-withheld"]);
    expect(warn.mock.calls.filter(([text]) => text.startsWith("promptgate"))).toEqual([
      [expect.stringContaining("send audience")],
    ]);
  });
});
