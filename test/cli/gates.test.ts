import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { parse } from "yaml";
import { skill } from "../catalog/harness.ts";
import { tempFolder } from "../support/catalog.ts";
import { promptgate } from "./harness.ts";

const AGENTS = "# Shop\n## Tone\nBe warm.\n## Mail\nNever forward an invoice.\n## Refunds\nWithin 30 days.\n";
const PROPOSED = { "AGENTS.md#Tone": ["full"], "AGENTS.md#Mail": ["full", "task", "minimal"] };

function catalogWith(settings: string | undefined, agents = AGENTS) {
  const cwd = tempFolder({ "c/agents/a/AGENTS.md": agents, ...(settings && { "c/agents/a/agent.yaml": settings }) });
  return {
    gates: (...flags: string[]) => promptgate(["gates", "--templates", "c", "--agent", "a", ...flags], { cwd }),
    saved: () => readFileSync(join(cwd, "c/agents/a/agent.yaml"), "utf8"),
  };
}

describe("promptgate gates", () => {
  it("prints YAML with each reason, and writes nothing", async () => {
    const { gates, saved } = catalogWith("name: Ada\n");
    const { stdout } = await gates();
    expect(parse(stdout)).toEqual({ gates: PROPOSED });
    expect(stdout).toContain('  # Only for conversation: it stands under "tone".\n  "AGENTS.md#Tone": [full]\n');
    expect(saved()).toBe("name: Ada\n");
  });

  it.each([
    ["no file", undefined, {}],
    ["comments and CRLF", "# Ours.\r\nname: Ada # short\r\n", { name: "Ada" }],
    ["an empty list of gates", "gates:\nname: Ada\n", { name: "Ada" }],
    ["a gate of the owner's", "gates:\n    AGENTS.md#tone: [full, task] # mine\nname: Ada\n", { name: "Ada" }],
    ["gates in braces", 'gates: { "AGENTS.md#tone": [full, task] }\n', {}],
  ])("with --write adds to %s, keeps what is there, and then has nothing to add", async (_, before, others) => {
    const { gates, saved } = catalogWith(before);
    await gates("--write");
    const own = parse(before ?? "")?.gates;
    const expected = own ? { ...own, "AGENTS.md#Mail": PROPOSED["AGENTS.md#Mail"] } : PROPOSED;
    expect(parse(saved())).toEqual({ ...others, gates: expected });
    for (const comment of before?.match(/# .*\r?\n/g) ?? []) expect(saved()).toContain(comment);
    expect(JSON.parse((await gates("--write", "--json")).stdout)).toEqual({ gates: [], written: null });
  });

  it("names a heading that stands twice by the one above it, and keeps a heading's text inert", async () => {
    const text = '# Shop\n## Reports\n### Tone\nPlain.\n## Kim\n### Tone\nWarm.\n## Jokes": [none]\u001b\nA pun.';
    const { stdout } = await catalogWith(undefined, text).gates();
    expect(parse(stdout).gates).toEqual({
      "AGENTS.md#Kim > Tone": ["full"],
      'AGENTS.md#Jokes": [none]\u001b': ["full"],
    });
    expect(stdout).not.toContain("\u001b");
  });

  it("leaves a file as it was if gates cannot be added to it", async () => {
    const { gates, saved } = catalogWith('{ "name": "Ada" }');
    expect(await gates("--write")).toMatchObject({ exitCode: 1, stderr: expect.stringContaining("paste them in") });
    expect(saved()).toBe('{ "name": "Ada" }');
  });

  it.each([
    [["--agent", "codr"], 1, "Did you mean coder?"],
    [["--agent", "coder", "--write"], 2, "--templates"],
  ])("refuses %j", async (flags, exitCode, words) => {
    expect(await promptgate(["gates", ...flags])).toMatchObject({ exitCode, stderr: expect.stringContaining(words) });
  });
});

describe("promptgate init from a folder", () => {
  const needing = (name, requires) => skill(name, `Does ${name}.\nmetadata: { openclaw: { requires: ${requires} } }`);

  it("writes gates, and a host with the names that skills ask about but no value", async () => {
    const cwd = tempFolder({
      "w/AGENTS.md": AGENTS,
      "w/skills/a/SKILL.md": needing("a", "{ bins: [sh], env: [SHOP_KEY] }"),
      "w/skills/b/SKILL.md": needing("b", "{ bins: [no-such-program], env: [OTHER_KEY] }"),
    });
    const env = { PATH: process.env.PATH, SHOP_KEY: "hunter2", UNASKED: "1" };
    await promptgate(["init", "c", "--agent", "a", "--from", "w"], { cwd, env });
    const saved = readFileSync(join(cwd, "c/agents/a/agent.yaml"), "utf8");
    expect(parse(saved)).toEqual({
      workspace: "../../../w",
      host: { os: process.platform, bins: ["sh"], env: ["SHOP_KEY"] },
      gates: PROPOSED,
    });
    expect(saved).not.toContain("hunter2");
    expect(readFileSync(join(cwd, "w/AGENTS.md"), "utf8")).toBe(AGENTS);
  });

  it("counts the skills that the host lacks, and check lists them", async () => {
    const skills = [..."abcd"].map((name) => [`w/skills/${name}/SKILL.md`, needing(name, "{ env: [NO_KEY] }")]);
    const cwd = tempFolder({ "w/AGENTS.md": AGENTS, ...Object.fromEntries(skills) });
    const { stderr } = await promptgate(["init", "c", "--agent", "a", "--from", "w"], { cwd });
    expect(stderr).toMatch(/^warning: agent a: 4 skills need what its host lacks.*\n$/);
    expect((await promptgate(["check", "--templates", "c"], { cwd })).stderr.match(/lacks NO_KEY/g)).toHaveLength(4);
  });

  it("says so when it found no instructions, and so does check", async () => {
    const cwd = tempFolder({ "w/main.c": "int main;" });
    const { stderr } = await promptgate(["init", "c", "--agent", "a", "--from", "w"], { cwd });
    expect(stderr).toContain("Its workspace has no instructions");
    expect((await promptgate(["check", "--templates", "c"], { cwd })).stderr).toContain("[no-instructions]");
  });
});
