import { describe, expect, it, onTestFinished, vi } from "vitest";
import { loadPrices } from "../../src/cache/prices.ts";
import { modelOf } from "./shipped-models.ts";

const priceOf = await loadPrices();

/** Dollars a million tokens, then the multiples for a read, a short write and a long write. */
function figures(model, inputTokens = 1000) {
  const price = priceOf(model, inputTokens);
  return (
    price && [price.perToken * 1e6, price.read, price.shortWrite, price.longWrite].map((it) => Number(it.toFixed(3)))
  );
}

describe("prices", () => {
  it.each([
    ["us.anthropic.claude-opus-4-8", [5, 0.1, 1.25, 2]],
    ["claude-opus-5-6-20261201", [4, 0.05, 1.25, 2]],
    ["claude-opus-latest", [4, 0.05, 1.25, 2]],
    ["gpt-6.2-sol", [2, 0.05, 1.25, 2.5]],
    ["kimi-k2.6", [0.95, 0.17, 1, 1]],
    ["MiniMax-M2.7", [0.3, 0.2, 1, 1]],
    ["us.xai.grok-4.6", [2, 0.25, 1, 1]],
    ["glm-5.3", [1.4, 0.19, 1, 1]],
    ["us.amazon.nova-pro-v1:0", [0.8, 0.25, 1, 1]],
    ["gpt-4", [30, 1, 1, 1]],
    ["llama3", undefined],
    [undefined, undefined],
  ])("of %s are %j", (raw, expected) => {
    expect(figures(modelOf(raw))).toEqual(expected);
  });

  it("follow the size of the request, where the model has tiers", () => {
    const model = modelOf("claude-haiku-5-5");
    expect([0, 100_000, 100_001, 5].map((tokens) => figures(model, tokens)[0])).toEqual([0.1, 0.1, 0.5, 0.1]);
  });

  it("are the operator's before the list's", () => {
    const model = modelOf("claude-haiku-5-5", "models: { claude-haiku-5-5: { inputPrice: 0.07, cacheRead: 0.5 } }");
    expect(figures(model, 200_000)).toEqual([0.07, 0.5, 1.25, 2]);
    expect(figures(modelOf("llama3", "models: { llama3: { inputPrice: 0 } }"))).toEqual([0, 1, 1, 1]);
  });

  it("are the list's for the cache too, where the table has no terms", () => {
    const model = { ...modelOf("claude-opus-4-8"), facts: modelOf("llama3").facts };
    expect(figures(model)).toEqual([5, 0.1, 1.25, 2]);
  });

  it("do not pass from one model to a later version or a variant", () => {
    const operators = "models: { claude-opus-5: { inputPrice: 1 }, mine: { inputPrice: 1 } }";
    expect(figures(modelOf("claude-opus-5-5", operators))[0]).toBe(4);
    expect(figures(modelOf("mine-mini", operators))).toBeUndefined();
    expect(figures(modelOf("claude-opus-9"))).toBeUndefined();
  });

  it("are worked out once for a model, and again when the time of day changes them", () => {
    vi.useFakeTimers({ toFake: ["Date"], now: new Date("2027-01-05T00:40:00Z") });
    onTestFinished(() => vi.useRealTimers());
    const model = modelOf("deepseek-v4-pro");
    expect(priceOf(model, 2000)).toBe(priceOf(model, 1000));
    expect(figures(model)[0]).toBe(0.66);
    vi.setSystemTime(new Date("2027-01-05T01:01:00Z"));
    expect(figures(model)[0]).toBe(1.32);
  });
});
