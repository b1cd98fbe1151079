import { describe, expect, it } from "vitest";
import { StatsReply } from "../../src/contract/stats.ts";
import { openGate } from "../support/catalog.ts";

/** `run` builds a request at each of the given minutes. */
async function openTimed() {
  let now = 0;
  const gate = await openGate(undefined, { clock: () => now });
  async function run(request, ...minutes: number[]) {
    let reply: Awaited<ReturnType<typeof gate.build>>;
    for (const minute of minutes) {
      now = minute * 60_000;
      reply = await gate.build({ agent: "assistant", ...request });
    }
    return reply;
  }
  return { gate, run };
}

async function prefixAfter(request, ...minutes: number[]) {
  const { gate, run } = await openTimed();
  await run(request, ...minutes);
  const { prefixes } = StatsReply.parse(await gate.stats());
  expect(prefixes).toHaveLength(1);
  return prefixes[0];
}

const sonnet = { model: "claude-sonnet-4-6", format: "anthropic" };
const withSessionText = (word) => ({ context: { environment: { notes: `${word} `.repeat(1200) } } });

describe("the figures in stats", () => {
  it("add up the replies by mode, run kind and agent", async () => {
    const { gate, run } = await openTimed();
    const full = await run({}, 0);
    const dated = await run({ context: { now: "Saturday" } }, 1);
    const beat = await run({ runKind: "heartbeat" }, 2, 3, 4);
    const coder = await run({ agent: "coder", runKind: "cron" }, 5);
    await gate.resolve({ agent: "assistant" });
    const beatInFull = await gate.preview({ agent: "assistant", runKind: "heartbeat", mode: "full" });

    const stats = await gate.stats();
    const total = full.tokens.total + dated.tokens.total;
    expect(stats.modes.full).toEqual({
      builds: 2,
      tokens: { total, mean: total / 2, max: dated.tokens.total },
      tokensSaved: 0,
      sessionTokensSaved: 0,
      prefixes: 1,
    });
    expect(stats.modes.minimal.tokensSaved).toBe(3 * (beatInFull.tokens.prefix - beat.tokens.prefix));
    expect(stats.modes.none).toMatchObject({ builds: 0, tokens: { mean: 0 } });
    expect(stats.runKinds).toMatchObject({ chat: { builds: 2 }, heartbeat: { builds: 3 }, cron: { builds: 1 } });
    expect(stats.agents).toMatchObject({ assistant: { builds: 5 }, coder: { tokens: { total: coder.tokens.total } } });
    expect(stats.prefixes.map(({ builds }) => builds)).toEqual([3, 2, 1]);

    const own = await gate.stats({ agent: "coder" });
    expect([Object.keys(own.agents), own.modes.full.builds, own.prefixes.length]).toEqual([["coder"], 0, 1]);
  });

  it("count the causes of a session's changes", async () => {
    const { gate, run } = await openTimed();
    for (const tools of [["read"], ["exec"], ["exec"], ["read"]]) await run({ sessionKey: "s", tools }, 0);
    await run({ sessionKey: "s", tools: ["read"], context: { memory: "Tea." } }, 0);
    expect((await gate.stats()).changes).toMatchObject({ tools: 2, context: 1, mode: 0, templates: 0 });
  });
});

describe("a prefix's verdict", () => {
  it.each([
    ["steady traffic", sonnet, [0, 4, 8, 12], "repays", 0.75],
    ["a half-hourly run on a 5-minute cache", sonnet, [0, 30, 60, 90], "too-little-traffic", 0],
    ["one hit in five", sonnet, [0, 1, 30, 60, 90], "too-little-traffic", 0.2],
    ["a half-hourly run on a 1-hour cache", { ...sonnet, retention: "long" }, [0, 30, 60, 90], "repays", 0.75],
    ["one hit for a write at twice the price", { ...sonnet, retention: "long" }, [0, 30], "too-little-traffic", 0.5],
    ["a small prefix", { ...sonnet, mode: "minimal" }, [0, 1], "below-minimum", 0.5],
    ["retention off", { ...sonnet, retention: "off" }, [0, 1], "caching-off", 0],
    ["Claude with no marker", { ...sonnet, format: "openai-chat" }, [0, 1], "caching-off", 0],
    ["a model with no terms", { model: "llama3" }, [0, 1], "unknown-model", 0.5],
  ])("for %s", async (_name, request, minutes, verdict, warmShare) => {
    expect(await prefixAfter(request, ...minutes)).toMatchObject({ verdict, warmShare, builds: minutes.length });
  });

  it.each([
    ["bedrock", "anthropic.claude-sonnet-4-6", "long", 0.75],
    ["bedrock", "anthropic.claude-sonnet-4-20250514-v1:0", "short", 0],
    ["openai-responses", "gpt-5.6-sol", "long", 0.75],
    ["openai-chat", "gpt-5.6-sol", "short", 0],
    ["openai-chat", "gpt-5.4", "long", 0.75],
    ["openai-chat", "gpt-5.4-mini", "short", 0],
  ])("uses the lifetime that %s could ask of %s", async (format, model, retention, warmShare) => {
    const prefix = await prefixAfter({ format, model, retention: "long" }, 0, 45, 90, 135);
    expect(prefix).toMatchObject({ retention, warmShare });
  });

  it("says when a small prefix costs more than the full one, and that tools are not seen", async () => {
    const request = { model: "claude-opus-4-8", runKind: "heartbeat" };
    const busy = await prefixAfter({ ...request, model: "claude-sonnet-5-5", agent: "coder" }, ...Array(200).keys());
    expect(busy.reason).toMatch(/below the model's minimum of 512.*would cost less.*Tool schemas/);
    expect(busy.estimatedDollars.withModesAndCache).toBeGreaterThan(busy.estimatedDollars.withCacheOnly);
    expect((await prefixAfter(request, 0, 30, 60)).reason).not.toContain("would cost less");
  });

  it("counts a small prefix as cached with its session text, for the same text alone", async () => {
    const small = { ...sonnet, mode: "minimal" };
    const same = await prefixAfter({ ...small, ...withSessionText("tea") }, 0, 1, 2, 3);
    expect(same).toMatchObject({ verdict: "repays", reason: expect.stringContaining("session text") });
    expect(same.estimatedDollars.withModesAndCache / same.estimatedDollars.withModesOnly).toBeCloseTo((1.25 + 0.3) / 4);

    const { gate, run } = await openTimed();
    for (const word of ["tea", "milk", "rice"]) await run({ ...small, ...withSessionText(word) }, 0);
    expect((await gate.stats()).prefixes).toMatchObject([{ builds: 3, verdict: "too-little-traffic" }]);
  });
});

describe("estimated dollars", () => {
  it("price one write and three reads, with and without modes", async () => {
    const { gate, run } = await openTimed();
    const { prefix } = (await run({ ...sonnet, mode: "task" }, 0, 1, 2, 3)).tokens;
    const full = (await gate.preview({ agent: "assistant", ...sonnet })).tokens.prefix;
    await run({ model: "llama3" }, 4);
    const dollars = (count) => expect.closeTo((count * 3) / 1e6, 9);
    expect((await gate.stats()).estimatedDollars).toEqual({
      withModesAndCache: dollars(prefix * 1.55),
      withModesOnly: dollars(prefix * 4),
      withCacheOnly: dollars(full * 1.55),
      withNeither: dollars(full * 4),
    });
  });

  it.each([
    ["us.anthropic.claude-haiku-4-5-20251001-v1:0", 1],
    ["gpt-4.1", 2],
    ["models/gemini-2.5-pro", 1.25],
    ["us.amazon.nova-pro-v1:0", 0.8],
    ["us.amazon.nova-2-lite-v1:0", 0.3],
  ])("find the price of %s", async (model, perMillion) => {
    const { tokens, estimatedDollars } = await prefixAfter({ model }, 0);
    expect((estimatedDollars.withNeither / tokens) * 1e6).toBeCloseTo(perMillion);
  });

  it("stay null for a model that has cache terms but no price", async () => {
    expect(await prefixAfter({ model: "claude-opus-99" }, 0, 1)).toMatchObject({
      verdict: "repays",
      estimatedDollars: null,
    });
  });
});
