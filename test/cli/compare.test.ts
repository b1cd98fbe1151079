import { describe, expect, it } from "vitest";
import { compareModes } from "../../src/authoring/compare.ts";
import { comparisonReport } from "../../src/cli/output/comparison.ts";
import { table } from "../../src/cli/output/table.ts";
import { openGate, tempFolder } from "../support/catalog.ts";
import { AS_TERMINAL, promptgate, section } from "./harness.ts";

const AGENT = {
  "agents/a/agent.yaml": "builtins: false",
  "agents/a/sections/both.md": section("modes: [full, task]\norder: 1", "one"),
  "agents/a/sections/chat.md": section("modes: [full]", "one two"),
};

describe("promptgate compare", () => {
  it("shows sections by modes with totals, savings and a day's runs, and why a mode is refused", async () => {
    const comparison = await compareModes(await openGate(AGENT), { agent: "a", model: "gpt-5.5" }, 1000);
    expect(comparisonReport(comparison).flat()).toEqual([
      "Section               full   task  minimal     none",
      "both                     2      1        -        -",
      "chat                     2      -        -        -",
      "",
      "Tokens a run             4      1  refused  refused",
      "Saved against full       -    75%  refused  refused",
      "At 1,000 runs a day  4,000  1,000  refused  refused",
      "Saved a day              -  3,000  refused  refused",
      "minimal: No section of this agent has anything to say in minimal mode.",
      "none: No section of this agent has anything to say in none mode.",
    ]);
  });

  it("is refused if no mode can be built", async () => {
    const comparing = compareModes(await openGate(), { agent: "coder", budget: { prefix: 1 } }, 1);
    await expect(comparing).rejects.toMatchObject({ code: "over-budget" });
  });

  it("takes --runs into its JSON", async () => {
    const flags = ["--templates", tempFolder(AGENT), "--agent", "a", "--runs", "48", "--json"];
    const { modes } = JSON.parse((await promptgate(["compare", ...flags])).stdout);
    expect(modes).toMatchObject({ task: { saved: 3, perDay: 48, savedPerDay: 144 }, none: null });
  });
});

describe("output", () => {
  it("aligns wide characters, and spells out control characters", () => {
    expect(table("lr", ["id", "n"], [{ cells: ["安全", "1"] }, { cells: ["\u001b\u202e", "22"] }])).toEqual([
      "id             n",
      "安全           1",
      "\\u001b\\u202e  22",
    ]);
  });

  it("has colour only on a terminal, and none under NO_COLOR", async () => {
    const settings = [AS_TERMINAL, {}, { ...AS_TERMINAL, NO_COLOR: "1" }];
    const results = await Promise.all(settings.map((env) => promptgate(["check"], { env })));
    expect(results.map(({ stdout }) => stdout.includes("\u001b["))).toEqual([true, false, false]);
  });
});
