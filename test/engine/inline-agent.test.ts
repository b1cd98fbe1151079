import { describe, expect, it } from "vitest";
import { MODES } from "../../src/contract/codes.ts";
import { openGate } from "../support/catalog.ts";
import { codesOf, filesOf, includedIds } from "../support/prompts.ts";

const section = (id, fields = {}) => ({ id, modes: ["full"], text: id, ...fields });

describe("an inline agent", () => {
  it("gives the prompts of the same agent in a folder", async () => {
    const files = { "SOUL.md": "Calm.", "AGENTS.md": "# Safety\n\nAsk first.", "USER.md": "Likes tea." };
    const gate = await openGate({
      ...Object.fromEntries(Object.entries(files).map(([path, text]) => [`agents/a/${path}`, text])),
      "agents/a/agent.yaml": "name: Quill\ntools: [read, exec]\nomit: [style]",
      "agents/a/sections/deploys.md": "---\ntitle: Deploys\nmodes: [task]\norder: 70\n---\nShip on weekdays.",
    });
    const agent = {
      id: "other-id",
      name: "Quill",
      tools: ["read", "exec"],
      omit: ["style"],
      files: filesOf(files),
      sections: [{ id: "deploys", title: "Deploys", modes: ["task"], order: 70, text: "Ship on weekdays." }],
    };
    for (const mode of MODES) {
      const inline = await gate.build({ agent, mode, audience: "private" });
      expect(inline.prompt).toEqual((await gate.build({ agent: "a", mode, audience: "private" })).prompt);
    }
  });

  it("may have 2,000 headings in all its files, and no more", async () => {
    const gate = await openGate();
    const build = (inSoul) => {
      const files = filesOf({ "SOUL.md": "# a\n".repeat(inSoul), "AGENTS.md": "# b\n".repeat(1000) });
      return gate.build({ agent: { id: "a", files } });
    };
    expect((await build(1000)).prompt.prefix.match(/^# [ab]$/gm)).toHaveLength(2000);
    await expect(build(1001)).rejects.toMatchObject({
      code: "limit-exceeded",
      message: "agent.files: has more than 2000 headings",
    });
  });

  it("is known by its content, and not by its id", async () => {
    const gate = await openGate();
    const build = (id, text) => gate.build({ agent: { id, name: "Quill", files: filesOf({ "SOUL.md": text }) } });
    const first = await build("assistant", "Calm.");
    expect((await build("b", "Calm.")).cache).toMatchObject({ key: first.cache.key, memoized: true });
    expect((await build("assistant", "Loud.")).prompt.prefix).toContain("Loud.");
  });

  it("orders its sections by order and then by id, and leaves out a blank one with its heading", async () => {
    const gate = await openGate();
    const blank = section("blank", { title: "Blank", text: " \n" });
    const sections = [section("b"), section("z", { order: 499 }), blank, section("a"), section("0", { order: 501 })];
    const { prompt } = await gate.build({ agent: { id: "a", builtins: false, sections } });
    expect(prompt.prefix).toBe("z\n\na\n\nb\n\n0");
  });

  it("puts its own section in the place of a built-in one with that id", async () => {
    const gate = await openGate();
    const sections = [section("identity", { modes: ["none"], text: "You translate." })];
    expect((await gate.build({ agent: { id: "a", sections }, mode: "none" })).prompt.prefix).toBe("You translate.");
  });

  it("without built-ins keeps the role, the restrictions and the later layers", async () => {
    const gate = await openGate();
    const request = { role: "general", plan: true, unattended: true, context: { memory: "m", now: "Monday" } };
    const ids = await includedIds(gate, { agent: { id: "a", builtins: false }, tools: ["read"], ...request });
    expect(ids).toEqual(["role", "plan", "unattended", "now"]);
  });

  it("is told of what no section takes", async () => {
    const gate = await openGate();
    const files = filesOf({ "NOTES.md": "Stray.", "SOUL.md": "Calm.", "AGENTS.md": "Be brief." });
    const reply = await gate.build({ agent: { id: "a", files, omit: ["instructions"], pinnedSkills: ["gone"] } });
    expect(reply.warnings.flatMap(({ file }) => file ?? []).sort()).toEqual(["AGENTS.md", "NOTES.md"]);
    expect(codesOf(reply).sort()).toEqual(["file-unused", "file-unused", "pinned-skill-missing"]);
  });

  it.each([
    [{ sections: [section("x"), section("x")] }, "agent.sections.1"],
    [{ sections: [section("x", { when: { runKinds: ["cron"] } })] }, "agent.sections.0"],
    [{ sections: [section("x", { when: { audiences: ["private"] } })] }, "agent.sections.0"],
    [{ sections: [section("x", { when: { variants: ["clade"] } })] }, "clade"],
    [{ omit: ["stile"] }, "stile"],
    [{ workspace: "/srv" }, "workspace"],
    [{ files: filesOf({ "AGENTS.md": "# A\n<!-- modes: ful -->\nText." }) }, "AGENTS.md:2"],
    [{ files: filesOf({ "AGENTS.md": "One.", "./AGENTS.md": "Two." }) }, "AGENTS.md"],
  ])("is refused for %j", async (fields, named) => {
    const gate = await openGate();
    await expect(gate.build({ agent: { id: "a", ...fields } })).rejects.toMatchObject({
      status: 400,
      message: expect.stringContaining(named),
    });
  });
});

it("goes by its id where its name is blank", async () => {
  const { prompt } = await (await openGate()).build({ agent: { id: "ada", name: " " }, mode: "none" });
  expect(prompt.prefix).toContain("You are ada");
});
