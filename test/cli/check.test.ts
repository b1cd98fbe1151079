import { describe, expect, it } from "vitest";
import { tempFolder } from "../support/catalog.ts";
import { promptgate, section } from "./harness.ts";

const WARNS = { "agents/a/agent.yaml": "pinnedSkills: [gone]" };
const check = (files: Record<string, string>, ...flags: string[]) =>
  promptgate(["check", "--templates", ".", ...flags], { cwd: tempFolder(files) });

describe("promptgate check", () => {
  it("passes a catalog that has only warnings, and prints them", async () => {
    const { stdout, stderr, exitCode } = await check(WARNS);
    expect(stdout).toMatch(/is sound: 3 agents, .* 1 warning\./);
    expect(stderr).toContain("[pinned-skill-missing]");
    expect(exitCode).toBe(0);
  });

  it("prints the file, line and combination that break a rule, and still the warnings", async () => {
    const { stdout, stderr, exitCode } = await check({
      ...WARNS,
      "sections/safety.md": section("title: Safety\nmodes: [full, task]", "Be safe."),
    });
    expect(stdout).toMatch(/^sections\/safety\.md:3: rule always-safe: .*agent a, mode minimal/);
    expect(stderr).toContain("[pinned-skill-missing]");
    expect(exitCode).toBe(1);
  });

  it("lists every agent's fault, though a server would start with the sound one", async () => {
    const files = {
      "rules.yaml": "polite: { agents: [b, c, sound], modes: [full], requireText: [Please] }",
      "agents/a/agent.yaml": "mode: minmal",
      "agents/b/AGENTS.md": "Now.",
      "agents/c/AGENTS.md": "At once.",
      "agents/sound/AGENTS.md": "Please.",
    };
    const { stdout, exitCode } = await check(files);
    expect(stdout.trim().split("\n")).toEqual([
      expect.stringMatching(/^agents\/a\/agent.yaml:1: /),
      expect.stringMatching(/^rules.yaml:1: rule polite: .*agent b,/),
      expect.stringMatching(/^rules.yaml:1: rule polite: .*agent c,/),
      "3 faults, 0 warnings.",
    ]);
    expect(exitCode).toBe(1);
    expect(JSON.parse((await check(files, "--json")).stdout)).toMatchObject({
      ok: false,
      faults: [{ agent: "a" }, { agent: "b" }, { agent: "c" }],
    });
  });

  it("loads the tokenizer only where an agent has a budget", async () => {
    const loadsIt = async (settings: string) => {
      const cwd = tempFolder({ "agents/a/agent.yaml": settings });
      const { stderr } = await promptgate(["check", "--templates", "."], { cwd, env: { NODE_DEBUG: "module" } });
      return stderr.includes("js-tiktoken");
    };
    expect([await loadsIt("name: A"), await loadsIt("budget: { prefix: 5000 }")]).toEqual([false, true]);
  });

  it("reports a file that does not load as JSON, with no raw control character", async () => {
    const { stdout, exitCode } = await check(
      { "sections/\u009bx.md": section("modes: [full]", "\n{{ nope }}") },
      "--json",
    );
    expect(JSON.parse(stdout)).toMatchObject({ ok: false, faults: [{ file: "sections/\u009bx.md", line: 5 }] });
    expect(stdout).not.toContain("\u009b");
    expect(exitCode).toBe(1);
  });
});
