import * as fc from "fast-check";
import { describe, expect, it } from "vitest";
import { routeModel } from "../../src/engine/models.ts";
import shared from "../cases/model-ids.json" with { type: "json" };

const table = {
  variants: shared.variants,
  aliases: new Map([["prod-chat", "gpt-5-4-mini"]]),
  gateways: new Map(),
  facts: new Map([
    ["gpt", { vendor: "openai" }],
    ["gpt-5", { cacheMinimum: 5 }],
    ["gpt-5-mini", { cacheMinimum: 1 }],
    ["gpt-5-6", { cacheMinimum: 56 }],
  ]),
};

describe("model ids", () => {
  it.each(shared.cases)("routes $model to $variant", ({ model, variant }) => {
    expect(routeModel(model, table).variant).toBe(variant);
  });

  it.each([
    [undefined, "fallback"],
    [" GPT_5_1 ", "gpt-5-1"],
    ["openai:gpt-5.2", "gpt-5-2"],
    ["vertex:claude-opus-5@20260801", "claude-opus-5"],
    ["github-copilot:claude-opus-5.5", "claude-opus-5-5"],
    ["litellm:bedrock:us.anthropic.claude-opus-5-v1:0", "claude-opus-5"],
    ["qwen3:claude-opus-5-distilled", "fallback"],
    ["azure/gpt-54-mini", "gpt-5-4-mini"],
    ["azure/Prod.Chat", "gpt-5-4-mini"],
    ["prod-chat-2", "fallback"],
    ["global.anthropic.claude-opus-5-5", "claude-opus-5-5"],
    ["projects/p/locations/l/publishers/anthropic/models/claude-opus-5@20260801", "claude-opus-5"],
    ["claude-opus-55", "claude"],
    ["not-claude", "fallback"],
    ["constructor", "fallback"],
  ])("routes %s to %s", (model, variant) => {
    expect(routeModel(model, table).variant).toBe(variant);
  });

  it("lists the variants that match, longest first", () => {
    expect(routeModel("gpt-5.4-mini", table).lineage).toEqual(["gpt-5-4-mini", "gpt-5-4", "gpt"]);
  });

  it.each([
    ["gpt-4-1106-preview", undefined],
    ["gpt-5-2025-08-07", 5],
    ["gpt-5-mini-2025-08-07", 1],
    ["gpt-35-turbo-16k", undefined],
    ["gpt-24-prod", undefined],
    ["gpt-51", 5],
    ["gpt-56", 56],
    ["gpt-5-08-07", 5],
    ["gpt-5.5", 5],
    ["gpt-5.10", 56],
    ["gpt-7", 56],
  ])("gives %s the facts of the newest entry that is no newer", (model, cacheMinimum) => {
    const { facts } = routeModel(model, table);
    expect([facts.vendor, facts.cacheMinimum]).toEqual(["openai", cacheMinimum]);
  });

  it("routes any text to a variant that it starts with, or to the fallback", async () => {
    const part = fc.constantFrom("gpt", "claude", "-5", ".1", "-4", "/", ":", "@", "[", "ft:", "us.", "anthropic.");
    await fc.assert(
      fc.property(fc.array(fc.oneof(part, part, fc.string({ unit: "binary", maxLength: 3 }))), (parts) => {
        const { id, variant } = routeModel(parts.join(""), table);
        const matches = shared.variants.filter((name) => `${id}-`.startsWith(`${name}-`));
        expect(variant).toBe(matches.sort().at(-1) ?? "fallback");
      }),
      { seed: 2, numRuns: 2000 },
    );
  });

  it("routes ids far past the length limit", () => {
    for (const unit of ["-", "-1", "-111", "a.", "_", "\n"])
      expect(routeModel(`gpt-x${unit.repeat(200_000)}`, table).variant).toBe("gpt");
  });
});
