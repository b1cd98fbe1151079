import { describe, expect, it } from "vitest";
import { openGate } from "../support/catalog.ts";
import { allText, comparable, filesOf, trueTokens } from "../support/prompts.ts";
import { TELLING_SECTIONS } from "./arbitrary-requests.ts";

const agent = { id: "a", files: filesOf({ "SOUL.md": "Calm.", "USER.md": "Likes tea." }) };
const base = { agent, sessionKey: "k", tools: ["read", "bash"], model: "gpt-5" };

describe("the memo", () => {
  it("serves one prefix to every session, context, audience and spelling of the model", async () => {
    const gate = await openGate();
    const first = await gate.build(base);
    expect(first.cache).toMatchObject({ key: expect.stringMatching(/^[\w-]{16,64}$/), memoized: false, changed: [] });
    const other = { sessionKey: "other", model: "azure/GPT-5.1", audience: "private", context: { memory: "Rain." } };
    expect((await gate.build({ ...base, ...other })).cache).toEqual({ ...first.cache, memoized: true });
  });

  it.each([
    (word) => ({ files: filesOf({ "AGENTS.md": word }) }),
    (word) => ({ skills: [{ name: "s", description: word }] }),
    (word) => ({ memory: word }),
    (word) => ({ environment: { word } }),
    (word) => ({ vars: { word } }),
    (word) => ({ now: word }),
    (word) => ({ notes: word }),
  ])("tells apart two contexts that differ in one field (%#)", async (contextWith) => {
    const gate = await openGate(TELLING_SECTIONS);
    await gate.build({ ...base, context: contextWith("walnut") });
    expect(allText(await gate.build({ ...base, context: contextWith("hazel") })).match(/walnut|hazel/g)).toContain(
      "hazel",
    );
  });

  it("gives the same key to the same bytes, whatever they were made from", async () => {
    const gate = await openGate();
    const first = await gate.build({ ...base, mode: "none" });
    const second = await gate.build({ ...base, mode: "none", tools: [], model: "claude" });
    expect(second.cache).toMatchObject({ key: first.cache.key, memoized: false });
  });

  it("is safe from a caller who changes a reply", async () => {
    const gate = await openGate();
    const request = { ...base, tools: ["read", "edit"], plan: true, audience: "shared", context: { memory: "Rain." } };
    await gate.build(request);
    const reply = await gate.build(request);
    const copy = structuredClone(reply);
    reply.tools.push("bash");
    reply.removedTools[0].name = reply.warnings[0].message = "changed";
    reply.cache.lifetimes.prefix = "long";
    reply.cache.updated.push("tools");
    expect(comparable(await gate.build(request))).toEqual(comparable(copy));
  });
});

describe("known", () => {
  it("spares the prefix, and nothing else, while it is still the one", async () => {
    const gate = await openGate();
    const request = { ...base, context: { memory: "Rain.", now: "Monday" } };
    const first = await gate.build(request);
    const second = await gate.build({ ...request, known: first.cache.key });
    expect([second.prompt, second.tokens]).toEqual([{ ...first.prompt, prefix: null }, first.tokens]);
    const changed = await gate.build({ ...request, known: first.cache.key, plan: true });
    expect(changed.prompt.prefix).toContain("Calm.");
  });

  it("is refused with another format", async () => {
    const gate = await openGate();
    await expect(gate.build({ ...base, known: "x", format: "text" })).rejects.toThrow(/^known/);
  });
});

describe("the text format", () => {
  it("joins prefix and session by a blank line, and keeps the turn apart", async () => {
    const gate = await openGate();
    const request = { ...base, context: { memory: "Rain.", now: "Monday" } };
    const { prompt } = await gate.build(request);
    const reply = await gate.build({ ...request, format: "text" });
    expect(reply).toMatchObject({ text: `${prompt.prefix}\n\n${prompt.session}`, turn: prompt.turn });
    expect(reply).not.toHaveProperty("prompt");
    expect(await gate.build({ ...base, format: "text" })).toMatchObject({ text: prompt.prefix, turn: "" });
  });
});

describe("token counts", () => {
  it.each([
    ["gpt-5", 1, true],
    ["claude-opus-5-5", 1.4, false],
    ["qwen3", 1, false],
    [null, 1, false],
  ])("for %s are tiktoken's times %d", async (model, factor, exact) => {
    const gate = await openGate();
    const { prompt, tokens } = await gate.build({ ...base, model, context: { memory: "비가 왔다.", now: "Monday" } });
    const [prefix, session, turn] = Object.values(prompt).map((text) => Math.round(trueTokens(text) * factor));
    expect(tokens).toEqual({ prefix, session, turn, total: prefix + session + turn, tools: null, exact });
  });

  it("take a special token for plain text", async () => {
    const gate = await openGate();
    const files = filesOf({ "AGENTS.md": "Stop at <|endoftext|> or <|endofprompt|>." });
    const { prompt, tokens } = await gate.build({ agent: "coder", model: "gpt-5", context: { files } });
    expect(prompt.session).toContain("<|endoftext|>");
    expect(tokens).toMatchObject({ session: trueTokens(prompt.session), exact: true });
  });
});
