import { describe, expect, it } from "vitest";
import { faultsIn, openBot, skill } from "./harness.ts";

const PATH = "skills/deploy/SKILL.md";
const LISTED = [`deploy (${PATH}): Does deploy.`];
const withFields = (fields: string) => skill("deploy", `Does deploy.\n${fields}`);

describe("the folder that has a skill's name", () => {
  it.each([
    "skills/deploy.bak-0101",
    "skills/deploy-1-2",
    "skills/copy of deploy",
    "skills/.archive/deploy",
    "skills/_old/deploy",
  ])("wins over %s", async (copy) => {
    const bot = await openBot({ [PATH]: skill("deploy"), [`${copy}/SKILL.md`]: skill("deploy", "Stale.") });
    expect(bot.skills).toEqual(LISTED);
    expect(bot.warnings).toMatchObject([{ file: `${copy}/SKILL.md` }]);
  });
});

it.each([
  "skills/.archive/x",
  "skills/examples/x",
  "skills/x.bak",
  "skills/deploy/assets/x",
  "skills/deploy/templates",
])("a skill in %s is a warning, and is not listed", async (folder) => {
  const bot = await openBot({ [PATH]: skill("deploy"), [`${folder}/SKILL.md`]: skill("x") });
  expect(bot).toMatchObject({ skills: LISTED, warned: [`skill-misplaced ${folder}/SKILL.md`] });
});

it.each(["skills/archive", "skills/deploy/canary"])("a skill in %s is listed", async (folder) => {
  const bot = await openBot({ [PATH]: skill("deploy"), [`${folder}/SKILL.md`]: skill("x") });
  expect(bot).toMatchObject({ skills: [...LISTED, `x (${folder}/SKILL.md): Does x.`], warned: [] });
});

describe("host", () => {
  const host = "host: { os: linux, bins: [git, jq], env: [SHOP_KEY] }";

  it.each([
    ['metadata: {"openclaw": {"os": ["darwin"]}}', "it is for darwin, and host.os is linux"],
    ["platforms: [macos, windows]", "it is for darwin, win32"],
    ["metadata:\n  nanobot:\n    requires:\n      bins: [git, gh]", "host.bins lacks gh"],
    ['metadata:\n  {\n    "openclaw": { "requires": { "anyBins": ["a", "b"], }, },\n  }', "host.bins has none of a, b"],
    [`metadata: '{"clawdbot": {"requires": {"env": ["MAIL_KEY"]}}}'`, "host.env lacks MAIL_KEY"],
    ["prerequisites:\n  commands: [ffmpeg]", "host.bins lacks ffmpeg"],
  ])("leaves out a skill with %j, and without a host it is listed", async (fields, why) => {
    const bot = await openBot({ "agent.yaml": host, [PATH]: withFields(fields) });
    expect(bot.skills).toEqual([]);
    expect(bot.warnings).toMatchObject([{ code: "skill-unavailable", message: expect.stringContaining(why) }]);
    expect((await openBot({ [PATH]: withFields(fields) })).skills).toEqual(LISTED);
  });

  it.each([
    "metadata: { openclaw: { os: [darwin, linux], requires: { bins: [git], anyBins: [a, jq], env: [SHOP_KEY] } } }",
    "metadata: { openclaw: { always: true, requires: { bins: [gh] } } }",
    "platforms: [slack]",
    "metadata: { broken",
  ])("keeps a skill with %j", async (fields) => {
    expect(await openBot({ "agent.yaml": host, [PATH]: withFields(fields) })).toMatchObject({
      skills: LISTED,
      warned: [],
    });
  });

  it.each([
    ["host:\n  env: [SHOP_KEY=hunter2]", /^agents\/a\/agent.yaml:2: .*never its value$/],
    ["host:\n  os: linx", /^agents\/a\/agent.yaml:2: .*linux/],
  ])("is refused as %j", async (settings, fault) => {
    const faults = await faultsIn({ "agents/a/agent.yaml": settings }, false);
    expect(faults).toEqual([expect.stringMatching(fault)]);
    expect(faults[0]).not.toContain("hunter2");
  });
});

it.each([
  ["policy:\n  allow_implicit_invocation: false", []],
  ["policy: { allow_implicit_invocation: false }", []],
  ["policy:\n  # allow_implicit_invocation: false\n  allow_implicit_invocation: true", LISTED],
])("Codex's agents/openai.yaml decides whether a skill is listed: %j", async (policy, skills) => {
  const bot = await openBot({ [PATH]: skill("deploy"), "skills/deploy/agents/openai.yaml": policy });
  expect(bot).toMatchObject({ skills, warned: skills.length > 0 ? [] : [`skill-disabled ${PATH}`] });
});

it("when_to_use is part of a skill's description", async () => {
  const bot = await openBot({ [PATH]: withFields("when_to_use: After a merge.") });
  expect(bot.skills).toEqual([`${LISTED[0]} After a merge.`]);
});
