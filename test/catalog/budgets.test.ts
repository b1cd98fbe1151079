import { describe, expect, it } from "vitest";
import { openGate } from "../support/catalog.ts";
import { faultsIn, section } from "./harness.ts";

const LONG = `${"Answer each ticket in the order that it came.\n\n".repeat(150)}## Safety\nNever refund.`;
const refunds = (prefix: number) => ({
  "agents/a/agent.yaml": `name: A\nbudget: { prefix: ${prefix} }`,
  "agents/a/AGENTS.md": LONG,
  "rules.yaml": "refunds: { agents: [a], modes: [full, task], requireText: [Never refund] }",
});

describe("an agent's own budget", () => {
  it("may not cut a text that a rule requires", async () => {
    expect(await faultsIn(refunds(1500))).toEqual([
      expect.stringMatching(
        /^agents\/a\/agent.yaml:2: rule refunds: within the budget, the text "Never refund" is missing/,
      ),
    ]);
    expect(await faultsIn(refunds(8000))).toEqual([]);
  });

  it("is counted in the tokens of the costliest model", async () => {
    const files = { ...refunds(8000), "models.yaml": "models: { wordy: { tokenFactor: 4 } }" };
    expect(await faultsIn(files)).toEqual([expect.stringMatching(/rule refunds: .*model wordy/)]);
  });

  it("may cut what no rule requires", async () => {
    expect(await faultsIn({ ...refunds(1500), "rules.yaml": "" })).toEqual([]);
  });

  it("may not drop a required section, which `essential` prevents", async () => {
    const files = (keep: string) => ({
      "agents/a/agent.yaml": "budget: { prefix: 1500 }",
      "agents/a/AGENTS.md": LONG,
      "sections/x.md": section("X.", `keep: ${keep}`),
      "rules.yaml": "x: { modes: [task], require: [x] }",
    });
    expect(await faultsIn(files("polish"))).toEqual([
      expect.stringMatching(/rule x: .*section x is missing.*mode task/),
    ]);
    expect(await faultsIn(files("essential"))).toEqual([]);
  });

  it("passes only if the longest role fits under every restriction", async () => {
    const role = { "roles/wordy.md": `---\naccess: read-only\n---\n${"Look closely. ".repeat(400)}` };
    const request = {
      agent: "a",
      role: "wordy",
      plan: true,
      unattended: true,
      model: "claude-opus-4-7",
      tools: ["read"],
    };
    const { sections } = await (await openGate({ ...role, "agents/a/agent.yaml": "" })).preview(request);
    const essential = sections.filter(({ id }) => /^(?:identity|role|safety|execution-bias|plan|unattended)$/.test(id));
    const prefix = essential.reduce((sum, { tokens }) => sum + tokens, 0) - 20;
    expect(await faultsIn({ ...role, "agents/a/agent.yaml": `budget: { prefix: ${prefix} }` })).toEqual([
      expect.stringMatching(/cannot hold .*plan, unattended, role wordy/),
    ]);
  });

  it.each(["prefix", "turn"])("must hold the essential sections of the %s", async (layer) => {
    const files = { "agents/a/agent.yaml": `budget: { ${layer}: 50 }`, "agents/a/HEARTBEAT.md": LONG };
    expect(await faultsIn(files)).toEqual([
      expect.stringMatching(`^agents/a/agent.yaml:1: budget.${layer}: 50 tokens cannot hold the essential sections`),
    ]);
  });
});

it.each([
  ["", ["task mode, and then cron and subagent", "minimal mode, and then heartbeat"]],
  ["budget: { prefix: 2000 }", ["task mode", "minimal mode"]],
  ["mode: minimal", ["minimal mode, and then chat and cron"]],
])("warns of an empty prefix in each mode that runs reach by themselves, with %j", async (setting, expected) => {
  const files = {
    "agents/a/agent.yaml": `builtins: false\n${setting}`,
    "agents/a/sections/x.md": "---\nmodes: [full]\n---\nChat.",
  };
  expect((await openGate(files, { rules: true })).catalog().warnings).toEqual(
    expected.map((words) => ({ code: "empty-prefix", agent: "a", message: expect.stringContaining(words) })),
  );
});
