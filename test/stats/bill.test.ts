import { describe, expect, it } from "vitest";
import { StatsReply } from "../../src/contract/stats.ts";
import { openApp } from "../support/app.ts";
import { openGate, tempFolder, writeFiles } from "../support/catalog.ts";
import { numberedLines } from "../support/prompts.ts";

const FILES = { "agents/bot/AGENTS.md": numberedLines("Work", 400), "agents/bot/MEMORY.md": numberedLines("Old", 50) };
// $3 a million tokens, a write at 1.25 or 2, a read at 0.1.
const CHAT = { agent: "bot", sessionKey: "agent:bot:main", model: "claude-sonnet-4-6", format: "anthropic" };
const dollars = (tokens) => expect.closeTo((tokens * 3) / 1e6, 9);
const usage = (plain, read, written) => ({
  input_tokens: plain,
  cache_read_input_tokens: read,
  cache_creation_input_tokens: written,
});

async function open() {
  const clock = { minute: 0 };
  const templates = tempFolder(FILES);
  const gate = await openGate(undefined, { templates, clock: () => clock.minute * 60_000 });
  const stats = async () => StatsReply.parse(await gate.stats());
  return { gate, clock, templates, stats, bill: async () => (await stats()).bill };
}

describe("reported usage", () => {
  it("is added up in all, and by mode, run kind and model, at each lifetime's price", async () => {
    const { gate, bill } = await open();
    await gate.reportUsage(await gate.build(CHAT), usage(100, 1000, 2000));
    const job = await gate.build({ ...CHAT, sessionKey: "cron:a", retention: "long" });
    await gate.reportUsage(job, usage(10, 0, 4000));
    await gate.reportUsage(job, usage(10, 4000, 500));

    const ofChat = { calls: 1, tokens: { plain: 100, read: 1000, written: 2000 }, dollars: dollars(2700) };
    expect(await bill()).toMatchObject({
      reported: { calls: 3, tokens: { plain: 120, read: 5000, written: 6500 }, dollars: dollars(2700 + 9420) },
      modes: { full: { reported: ofChat }, minimal: { reported: { calls: 0 } } },
      runKinds: { chat: { reported: ofChat }, cron: { reported: { calls: 2, dollars: dollars(9420) } } },
      models: { "claude-sonnet-4-6": { reported: { calls: 3 } } },
    });
  });

  it("counts at once, without being awaited, and is in Prometheus too", async () => {
    const { gate, bill } = await open();
    gate.reportUsage(await gate.build(CHAT), usage(1, 0, 0));
    gate.reportUsage({ receipt: "junk" }, null);
    expect((await bill()).reported.calls).toBe(1);

    const { app, post } = await openApp(FILES);
    const { receipt } = (await post("/build", CHAT)).json();
    const reports = [{ receipt, usage: usage(1_000_000, 5, 0) }];
    expect((await post("/usage", { reports })).statusCode).toBe(204);
    const labels = 'agent="bot",mode="full",run_kind="chat",model="claude-sonnet-4-6"';
    const { body } = await app.inject("/metrics");
    expect(body).toContain(`promptgate_reported_tokens_total{${labels},kind="read"} 5\n`);
    const counted = Number(body.split(`promptgate_reported_dollars_total{${labels}} `)[1].split("\n")[0]);
    expect(counted).toBe((await app.inject("/stats")).json().bill.reported.dollars);
  });

  it.each([
    ["a negative count", { usage: usage(-1, 0, 0) }],
    ["a huge count", { usage: usage(1e12, 0, 0) }],
    ["an unknown shape", { usage: { tokens: 5 } }],
    ["no usage", { usage: undefined }],
    ["a damaged receipt", { receipt: "1.abc.def" }],
  ])("with %s is a 400 that changes nothing", async (_name, bad) => {
    const { app, post } = await openApp(FILES);
    const good = { receipt: (await post("/build", CHAT)).json().receipt, usage: usage(5, 0, 0) };
    const before = (await app.inject("/stats")).json();
    const reply = await post("/usage", { reports: [good, { ...good, ...bad }] });
    expect([reply.statusCode, reply.json().issues[0].path]).toEqual([400, expect.stringMatching(/^reports\.1\./)]);
    expect((await app.inject("/stats")).json()).toEqual(before);
  });

  it("names a model with no price, and follows a correction from the next call", async () => {
    const { gate, bill, templates } = await open();
    const call = async () => gate.reportUsage(await gate.build({ ...CHAT, model: "house-1" }), usage(1000, 0, 0));
    await call();
    expect(await bill()).toMatchObject({
      reported: { calls: 1, dollars: 0 },
      unpriced: { calls: 1, builds: 1, models: ["house-1"] },
      advice: [{ code: "add-price", setting: "inputPrice" }],
    });
    writeFiles(templates, {
      "models.yaml": "models:\n  house-1: { inputPrice: 3, cacheRead: 0.1, shortLifetime: 300 }\n",
    });
    await gate.reload();
    expect((await gate.stats()).prefixes[0].verdict).not.toBe("unknown-model");
    await call();
    expect(await bill()).toMatchObject({ reported: { calls: 2, dollars: dollars(1000) }, unpriced: { calls: 1 } });
  });
});

describe("a planted miss", () => {
  it.each([
    ["unexplained", 1, {}],
    ["expired", 20, {}],
    ["tools", 1, { tools: ["read"] }],
    ["context", 1, { context: { memory: "Tea." } }],
  ])("is reported as %s", async (cause, minute, change) => {
    const { gate, clock, bill } = await open();
    // With a receipt, new context would be an update and break nothing.
    const following = ({ receipt }) => ({ ...CHAT, after: cause === "context" ? null : receipt });
    const first = await gate.build(CHAT);
    await gate.reportUsage(first, usage(5, 0, 20_000));
    const second = await gate.build(following(first));
    await gate.reportUsage(second, usage(5, 20_000, 1000));
    expect(Object.values((await bill()).misses).filter(({ calls }) => calls > 0)).toEqual([]);

    clock.minute = minute;
    await gate.reportUsage(await gate.build({ ...following(second), ...change }), usage(5, 0, 22_000));
    const missed = Object.entries((await bill()).misses).filter(([, { calls }]) => calls > 0);
    expect(missed).toEqual([[cause, { calls: 1, tokens: 21_000, dollars: dollars(21_000 * 1.15) }]]);
  });

  it("that nothing explains gets advice, with what it cost", async () => {
    const { gate, clock, bill } = await open();
    for (; clock.minute < 10; clock.minute++) await gate.reportUsage(await gate.build(CHAT), usage(5, 0, 20_000));
    const { misses, advice } = await bill();
    expect(misses.unexplained.calls).toBe(9);
    expect(advice[0]).toMatchObject({ code: "check-path", agent: "bot", dollars: misses.unexplained.dollars });
  });

  it.each([
    ["a new chat with new recall", 0, (day) => ({ context: { memory: `Day ${day}.` } })],
    ["a chat that goes on with new recall", 1000, (day) => ({ context: { memory: `Day ${day}.` } })],
    ["a chat that goes on with other tools", 1000, (day) => ({ tools: [`tool_${day}`] })],
  ])("is not blamed on a change in %s a day later", async (_name, growth, change) => {
    const { gate, clock, bill } = await open();
    for (const day of [0, 1, 2]) {
      clock.minute = day * 24 * 60;
      await gate.reportUsage(await gate.build({ ...CHAT, ...change(day) }), usage(5, 0, 20_000 + day * growth));
    }
    const { misses, advice } = await bill();
    expect(Object.keys(misses).filter((cause) => misses[cause].calls > 0)).toEqual(["expired"]);
    expect(advice.filter(({ code }) => code === "send-after" || code === "keep-stable")).toEqual([]);
  });
});

describe("the figures of builds", () => {
  it("take one prompt to be warmed by every run, so they say when modes lose", async () => {
    const { gate, clock, stats } = await open();
    for (; clock.minute < 600; clock.minute += 4) {
      const sessionKey = clock.minute % 20 ? "agent:bot:heartbeat" : `cron:${clock.minute}`;
      await gate.build({ ...CHAT, sessionKey });
    }
    const { estimatedDollars, bill } = await stats();
    expect(estimatedDollars.withCacheOnly).toBeLessThan(estimatedDollars.withModesAndCache / 2);
    const dollars = estimatedDollars.withModesAndCache - estimatedDollars.withCacheOnly;
    expect(bill.advice).toContainEqual(expect.objectContaining({ code: "modes-cost-more", agent: "bot", dollars }));
  });

  it("count a priced model that has no cache terms at its plain price", async () => {
    const { gate, templates, stats } = await open();
    writeFiles(templates, { "models.yaml": "models:\n  house-1: { inputPrice: 3 }\n" });
    await gate.reload();
    const { tokens } = await gate.build({ agent: "bot", model: "house-1" });
    expect((await stats()).estimatedDollars.withModesAndCache).toEqual(dollars(tokens.prefix));
  });

  it("never fall as prefixes are let go, and keep new prefixes over dead ones", async () => {
    const { gate, clock, stats } = await open();
    const build = (name) => gate.build({ agent: { id: "a", name }, model: CHAT.model, mode: "none" });
    for (let n = 0; n < 20; n++) await build("Dead");
    clock.minute = 7 * 24 * 60;
    let total = 0;
    for (let n = 1; n <= 2100; n++) {
      await build(`Agent ${n}`);
      if (n % 100 !== 0) continue;
      const now = (await stats()).estimatedDollars.withModesAndCache;
      expect(now).toBeGreaterThan(total);
      total = now;
    }
    expect((await stats()).prefixes.map(({ builds }) => builds)).not.toContain(20);
  });

  it("count tool definitions toward the minimum, and the session text that a mode leaves out", async () => {
    const { gate, stats } = await open();
    const tools = [{ name: "read", description: numberedLines("Reading", 200), input_schema: {} }];
    const beat = { ...CHAT, sessionKey: "agent:bot:heartbeat", audience: "private", tools };
    for (let n = 0; n < 3; n++) await gate.build(beat);
    const { tokens } = await gate.preview({ ...beat, mode: "full" });
    expect(tokens.session).toBeGreaterThan(400);
    expect(await stats()).toMatchObject({
      prefixes: [{ verdict: "repays", toolTokens: tokens.tools }],
      modes: { minimal: { sessionTokensSaved: 3 * tokens.session } },
    });
  });
});
