import { readFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { createProviderCache } from "../../bench/day/provider-cache.ts";
import { simulate } from "../../bench/day/simulate.ts";
import { dayTable } from "../../bench/day.ts";

const terms = { minimum: 512, lifetime: 300, write: 1.25, read: 0.05 };

describe("the simulated day", () => {
  it("bills a write, a read that renews, an expiry, a change and a prompt below the minimum", () => {
    const bill = createProviderCache(terms);
    const request = (id, tokens) => [
      { id, tokens, marked: true },
      { id: "turn", tokens: 10 },
    ];
    expect([0, 300, 600, 901].map((at) => bill(at, request("a", 1000)))).toEqual([1260, 60, 60, 1260]);
    expect(bill(902, request("b", 1000))).toBe(1260);
    expect([903, 904].map((at) => bill(at, request("c", 500)))).toEqual([510, 510]);
  });

  it("has /stats say so where the small prefix loses", async () => {
    const scenario = { model: "claude-sonnet-5-5", retention: "short", terms, toolTokens: 0, drift: false };
    const { totals, stats } = await simulate(scenario);
    expect(Object.values(stats.runKinds).map(({ builds }) => builds)).toEqual([40, 24, 30, 288]);
    expect(totals.promptgate.billed).toBeGreaterThan(totals.stable.billed);
    expect(stats.prefixes[0]).toMatchObject({
      mode: "minimal",
      verdict: "below-minimum",
      reason: expect.stringContaining("would cost less"),
    });
  });

  it("gives the table in the guide (npm run bench -- day prints it)", async () => {
    expect(readFileSync(new URL("../../docs/caching.md", import.meta.url), "utf8")).toContain(await dayTable());
  });
});
