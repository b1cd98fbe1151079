import { describe, expect, it } from "vitest";
import { MODELS } from "../../bench/bill/provider.ts";
import { agentFiles, withPromptgate } from "../../bench/bill/replay.ts";
import { assistants, byDay, coding, FEW_TOOLS, onePrompt, replay, sum } from "../../bench/bill.ts";
import { describeRedis, startRedis } from "../sessions/harness.ts";
import { openGate } from "../support/catalog.ts";
import { numberedLines } from "../support/prompts.ts";

const tools = [{ name: "read", description: numberedLines("Reading", 200), input_schema: {} }];
const BEAT = { agent: "coder", model: "claude-sonnet-5-5", format: "anthropic", tools, retention: "auto" };

/** The last reply of builds that come every `minutes`. */
async function afterBuilds(count, minutes, fields = {}) {
  let now = 0;
  const gate = await openGate(undefined, { clock: () => now });
  const replies = [];
  for (; replies.length < count; now += minutes * 60_000) replies.push(await gate.build({ ...BEAT, ...fields }));
  return replies.at(-1);
}

describe("retention auto", () => {
  it.each([
    ["no evidence", 1, 30, {}, "short short short"],
    ["frequent calls", 9, 2, {}, "short short short"],
    ["calls every half hour", 9, 30, {}, "long long short"],
    ["calls every half hour, each with a history of its own", 12, 30, { historyTokens: 900 }, "long long off"],
    ["calls every three hours, each with a history of its own", 12, 180, { historyTokens: 900 }, "off off off"],
    ["a model with no terms", 9, 30, { model: "house-1", format: "openai-chat" }, "short short short"],
    [
      "a model whose long lifetime keeps data for a day",
      9,
      45,
      { model: "gpt-5.4", format: "openai-responses" },
      "short short short",
    ],
    ["a plain build", 9, 30, { retention: undefined }, "short short short"],
  ])("with %s", async (_name, count, minutes, fields, expected) => {
    const reply = await afterBuilds(count, minutes, fields);
    expect(Object.values(reply.cache.lifetimes).join(" ")).toBe(expected);
    expect(reply.request.prompt_cache_retention).toBeUndefined();
  });

  it.each([
    ["gpt-5.6-sol", "long"],
    ["openai.gpt-5.6-sol", "short"],
    ["us.openai.gpt-5.6-sol", "short"],
    ["global.openai.gpt-6.1-sol", "short"],
    ["bedrock/openai.gpt-5.6-sol", "short"],
  ])("asks only for a lifetime that the host has: %s gets %s", async (model, expected) => {
    const reply = await afterBuilds(12, 45, { model, format: "openai-responses" });
    expect(reply.cache.lifetimes.prefix).toBe(expected);
    expect(JSON.stringify(reply.request).includes('"12h"')).toBe(expected === "long");
  });

  it("moves markers and no text", async () => {
    const [first, later] = [await afterBuilds(1, 30), await afterBuilds(9, 30)];
    expect(later.request.system).toEqual([
      { ...first.request.system[0], cache_control: { type: "ephemeral", ttl: "1h" } },
    ]);
  });

  it("leaves a plain build to warn of a tool's short marker before a long one", async () => {
    const marked = [{ ...tools[0], cache_control: { type: "ephemeral" } }];
    expect((await afterBuilds(1, 0, { tools: marked, retention: "long" })).warnings).toMatchObject([
      { code: "marker-order" },
    ]);
  });
});

describe("on simulated traffic", () => {
  it.each([
    ["half-hourly heartbeats", "Sonnet 5.5", assistants(1, [30, 30])],
    ["two-hourly heartbeats", "GPT-5.6", assistants(1, [120, 120, 120])],
    ["coding sessions", "Opus 4.8", coding(6)],
  ])("auto is close to the better fixed retention for %s, and the stats to the bill", async (_name, model, calls) => {
    const row = { model: MODELS[model], calls };
    const { costs, stats } = await replay(row);
    const fixed = [await replay(row, { retention: "short" }), await replay(row, { retention: "long" })];
    expect(sum(costs) / Math.min(...fixed.map((it) => sum(it.costs)))).toBeLessThan(1.1);
    const said = stats.bill.reported.dollars / stats.bill.withOnePrompt.dollars;
    expect(said / (sum(costs) / sum(await onePrompt(row)))).toBeCloseTo(1, 0.7);
  });

  it("new recall with each question costs what it does with one careful prompt", async () => {
    const ratio = async (row) => sum((await replay(row)).costs) / sum(await onePrompt(row));
    const row = { model: MODELS["Sonnet 5.5"], calls: coding(6) };
    expect(Math.abs((await ratio({ ...row, recall: true })) - (await ratio(row)))).toBeLessThan(0.02);
  });

  it("auto follows a change of pace within the day", async () => {
    expect(Math.max(...(await byDay(MODELS["Sonnet 5.5"], [4, 30, 4])))).toBeLessThan(1.1);
  });

  it("the advice names a prefix that is too small to be cached", async () => {
    const row = { model: MODELS["Haiku 4.5"], calls: assistants(1, [4]), settings: FEW_TOOLS };
    const { costs, stats } = await replay(row);
    expect(sum(costs)).toBeGreaterThan(sum(await onePrompt(row)));
    expect(stats.bill.advice[0]).toMatchObject({ code: "below-minimum", setting: 'mode: "full"' });
  });
});

describeRedis("two replicas on Redis that take calls in turn", () => {
  it("pay about what one process does", async () => {
    const { url } = await startRedis();
    const row = { model: MODELS["Sonnet 5.5"], calls: assistants(1, [30, 30]) };
    let now = 0;
    const options = { redis: url, clock: () => now };
    const gates = [await openGate(agentFiles(), options), await openGate(agentFiles(), options)];
    const setTime = (at) => {
      now = at * 1000;
    };
    const shared = sum(await withPromptgate(row, { gates, setTime }));
    expect(shared / sum((await replay(row)).costs)).toBeLessThan(1.05);
  });
});

it("blames nothing on the way to the provider for the misses that its own choice of lifetimes brings", async () => {
  const { stats } = await replay({ calls: assistants(1, Array(7).fill(120)), model: MODELS["Sonnet 5.5"] });
  expect(stats.bill.misses.expired.calls).toBeGreaterThan(100);
  expect(stats.bill.misses.unexplained.calls).toBe(0);
}, 60_000);
