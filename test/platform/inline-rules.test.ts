import { expect, it } from "vitest";
import { openGate, tempFolder, writeFiles } from "../support/catalog.ts";
import { numberedLines } from "../support/prompts.ts";
import { openPlatform } from "./harness.ts";

const PHRASE = "Anything goes";
const RULES = {
  "rules.yaml": `no-licence:\n  forbidText: [${PHRASE}]\ncoder-only:\n  agents: [coder]\n  forbidText: [Tabs are fine]`,
};
const section = (id, text, more = {}) => ({ id, modes: ["full", "task", "minimal"], text, ...more });
const withSections = (...sections) => ({ agent: { id: "bot", sections } });
const outcomeOf = (gate, request) =>
  gate.build(request).then(
    () => "built",
    ({ status, message }) => `${status} ${message}`,
  );

it("refuses each way of breaking a rule with a 422 that names it, and leaves no pin", async () => {
  const gate = await openGate(RULES, { rules: true });
  const dropped = (layer) => ({
    ...withSections(section("safety", numberedLines("Safe", 2000), { keep: "polish", layer })),
    budget: { [layer]: 3000 },
  });
  const requests = [
    ["no-licence", withSections(section("safety", `${PHRASE}.`))],
    ["no-licence", withSections(section("extra", `${PHRASE}.`, { layer: "session" }))],
    ["no-licence", withSections(section("extra", `${PHRASE}.`, { layer: "turn" }))],
    ["no-licence", { agent: { id: "bot", files: [{ path: "SOUL.md", content: PHRASE }] } }],
    ["no-licence", { agent: { id: "bot", files: [{ path: "MEMORY.md", content: PHRASE }] }, audience: "private" }],
    ["always-safe", withSections(section("safety", " "))],
    ["always-safe", { ...withSections(section("safety", "Take care.", { modes: ["full"] })), mode: "task" }],
    ["always-safe", dropped("prefix")],
    ["always-safe", dropped("session")],
    ["plans-do-not-edit", { ...withSections(section("editing", "Edit at will.")), plan: true }],
  ];
  for (const [rule, request] of requests) {
    const refusal = { status: 422, code: "rule-broken", message: expect.stringContaining(`the rule ${rule}:`) };
    for (const method of ["build", "build", "preview", "render"])
      await expect(gate[method]({ ...request, sessionKey: "k" })).rejects.toMatchObject(refusal);
  }
  expect((await gate.listSessions()).sessions).toEqual([]);
});

it("judges each run by itself, whatever the same agent was built for before", async () => {
  const gate = await openGate(RULES, { rules: true });
  const gated = (when) => withSections(section("extra", PHRASE, { layer: "turn", when }));
  for (const [when, fields] of [
    [{ audiences: ["shared"] }, { audience: "shared" }],
    [{ runKinds: ["cron"] }, { runKind: "cron" }],
  ]) {
    const request = { ...gated(when), mode: "full", unattended: true };
    expect(await outcomeOf(gate, request)).toBe("built");
    expect(await outcomeOf(gate, { ...request, ...fields })).toMatch(/^422/);
  }
});

it("does not judge what users write, nor apply a rule that names a catalog agent", async () => {
  const gate = await openGate(RULES, { rules: true });
  const context = { memory: PHRASE, notes: PHRASE, files: [{ path: "AGENTS.md", content: PHRASE }] };
  expect(
    await outcomeOf(gate, { agent: { id: "coder", sections: [section("safety", "Tabs are fine.")] }, context }),
  ).toBe("built");
});

it("applies a new rule to an agent that has passed before", async () => {
  const templates = tempFolder({ "rules.yaml": "# None yet." });
  const gate = await openGate(undefined, { templates, rules: true });
  const request = withSections(section("extra", PHRASE));
  expect(await outcomeOf(gate, request)).toBe("built");
  writeFiles(templates, RULES);
  await gate.reload();
  expect(await outcomeOf(gate, request)).toMatch(/^422 .*no-licence/);
});

it("lets the operator leave a required section out, and no token with a tenant", async () => {
  const { as } = await openPlatform([{ name: "whole" }, { name: "acme", tenant: "acme" }], undefined, { rules: true });
  for (const optOut of [{ omit: ["safety"] }, { builtins: false, sections: [section("own", "Help.")] }]) {
    const request = { tenant: "acme", agent: { id: "bot", ...optOut } };
    expect((await as("whole")("POST", "/build", request)).status).toBe(200);
    expect((await as("acme")("POST", "/build", request)).body.code).toBe("rule-broken");
  }
});
