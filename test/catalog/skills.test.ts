import { describe, expect, it } from "vitest";
import { openBot, skill } from "./harness.ts";

const front = (lines: string) => `---\n${lines}\n---\n# Title\n\nThe body.\n`;
const PATH = "skills/tidy/SKILL.md";

describe("a skill loads with its name and whole description", () => {
  it.each([
    ["a # in a plain value", front("name: tidy # short\ndescription: Fix issue #12"), "Fix issue #12"],
    ["double quotes", front('name: "tidy"\ndescription: "Say \\"hi\\": twice"'), 'Say "hi": twice'],
    ["single quotes around an apostrophe", front("description: 'It's tidy'"), "It's tidy"],
    ["a quoted first word", front('description: "Tidy" means: sort'), '"Tidy" means: sort'],
    ["a literal block", front("description: |\n  One.\n\n  Use when: two.\nlicense: MIT"), "One. Use when: two."],
    ["a block that is not indented", front("description: >-\nOne\nand two."), "One and two."],
    ["a value on the next line", front("description:\n  One\n  and two."), "One and two."],
    ["a wrapped address", front("description: See\nhttps://example.com/a"), "See https://example.com/a"],
    ["an opening bracket", front("description: [beta] Tidy."), "[beta] Tidy."],
    ["nested keys of the same names", front("description: One.\nmetadata:\n  name: x\n  description: y"), "One."],
    ["keys in other scripts", front("name: tidy\n作者: 团队\ndescription: One.\nx.y: 1"), "One."],
    ["no space after the colons", front("name:tidy\ndescription:One.\nversion:2"), "One."],
    ["a key of two words below the name", front("name: tidy\ndate created: today\ndescription: One."), "One."],
    ["capital keys", front("Name: tidy\nDescription: One."), "One."],
    ["an indented block", front("  name: tidy\n  description: One.\n  x: { toString: 1 }"), "One."],
    ["JSON", front('{\n"name": "tidy",\n"description": "One.",\n"v": 1\n}'), "One."],
    ["a licence above", `<!-- SPDX-License-Identifier: MIT -->\n${front("description: One.")}`, "One."],
    ["disable-model-invocation: false", front("description: One.\ndisable-model-invocation: false"), "One."],
    ["no description", front("name: tidy"), "The body."],
    ["empty front matter", "---\n---\nThe body.", "The body."],
    ["Liquid", front("description: Use {{ mode }} {% raw %} $&"), "Use {{ mode }} {% raw %} $&"],
  ])("with %s", async (_, text, description) => {
    expect(await openBot({ [PATH]: text })).toMatchObject({ skills: [`tidy (${PATH}): ${description}`], warned: [] });
  });
});

it("finds skills at any depth, in dot-folders and in any case", async () => {
  const paths = [
    ".agents/skills/a/SKILL.md",
    ".claude/skills/b/skill.md",
    "Skills/c/Skill.MD",
    "skills/.system/group/d/SKILL.md",
    "packages/app/.claude/skills/e/SKILL.md",
    "latest/skills/f/SKILL.md",
    "skills/memory/SKILL.md",
    "skills/test/SKILL.md",
    "skills/vendor/z/SKILL.md",
  ];
  const bot = await openBot(Object.fromEntries(paths.map((path) => [path, front("description: One.")])));
  expect(bot.skills).toEqual(paths.map((path) => `${path.split("/").at(-2)} (${path}): One.`));
});

it.each<[string, string | Uint8Array, string]>([
  [PATH, "", "skill-invalid"],
  [PATH, "---\nname: tidy\ndescription: Never closed.\n\nSteps.", "skill-invalid"],
  [PATH, Buffer.from(skill("café"), "latin1"), "skill-invalid"],
  [PATH, Buffer.from(skill("tidy"), "utf16le"), "skill-invalid"],
  [PATH, front("description: One.\ndisable-model-invocation: true # by hand"), "skill-disabled"],
  [PATH, front('description: a: b\ndisable_model_invocation: "True"\nversion:2'), "skill-disabled"],
  ["tools/tidy/SKILL.md", skill("tidy"), "skill-misplaced"],
  ["app/test/fixtures/skills/tidy/SKILL.md", skill("tidy"), "skill-misplaced"],
  ["src/__tests__/.claude/skills/tidy/SKILL.md", skill("tidy"), "skill-misplaced"],
  ["skills/ok/testdata/skills/tidy/SKILL.md", skill("tidy"), "skill-misplaced"],
  ["Vendor/acme/kit/skills/tidy/SKILL.md", skill("tidy"), "skill-misplaced"],
  ["skills/tidy.md", skill("tidy"), "skill-misplaced"],
  ["skills/tidy/SKILLS.md", skill("tidy"), "skill-misplaced"],
  ["skills/tidy/SKILL.md.txt", skill("tidy"), "skill-misplaced"],
  ["notes/memory/skills/tidy/SKILL.md", skill("tidy"), "skill-misplaced"],
])("warns of a skill that it does not list, and lists the rest (%#: %s)", async (path, content, code) => {
  const bot = await openBot({ [path]: content, "skills/ok/SKILL.md": skill("ok"), "skills/ok/forms.md": "Help." });
  expect(bot).toMatchObject({ skills: ["ok (skills/ok/SKILL.md): Does ok."], warned: [`${code} ${path}`] });
});

it("lists a vendored skill that is linked into skills/", async () => {
  const bot = await openBot({ "vendor/skills/a/SKILL.md": skill("a"), "skills/a": { link: "../vendor/skills/a" } });
  expect(bot).toMatchObject({ skills: ["a (skills/a/SKILL.md): Does a."], warned: [] });
});

describe("of two skills with one name", () => {
  const byPrecedence = [
    "skills/y/SKILL.md",
    "skills/z/SKILL.md",
    "skills/a/deep/SKILL.md",
    ".agents/skills/a/SKILL.md",
    ".claude/skills/a/SKILL.md",
    "app/skills/a/SKILL.md",
  ];

  it.each(byPrecedence.slice(0, -1))("%s wins over all that rank below it", async (winner) => {
    const paths = byPrecedence.slice(byPrecedence.indexOf(winner));
    const bot = await openBot(Object.fromEntries(paths.map((path) => [path, skill("same")])));
    expect(bot.skills).toEqual([`same (${winner}): Does same.`]);
    expect(bot.warned).toEqual(
      paths
        .slice(1)
        .map((path) => `skill-duplicate ${path}`)
        .sort(),
    );
  });

  it("a disabled winner keeps the other out", async () => {
    const bot = await openBot({
      "skills/a/SKILL.md": skill("a", "One.\ndisable-model-invocation: true"),
      ".claude/skills/a/SKILL.md": skill("a"),
    });
    expect(bot.skills).toEqual([]);
    expect(bot.warned).toEqual(["skill-disabled skills/a/SKILL.md", "skill-duplicate .claude/skills/a/SKILL.md"]);
  });
});

it("names only pinned skills in minimal, or where the rest can be searched for", async () => {
  const bot = await openBot({
    "agent.yaml": "pinnedSkills: [z, gone]",
    "skills/a/SKILL.md": skill("a"),
    "skills/z/SKILL.md": skill("z"),
  });
  expect(bot.prefix.match(/Does \w/g)).toEqual(["Does z", "Does a"]);
  expect((await bot.prefixIn("minimal")).match(/Does \w/g)).toEqual(["Does z"]);
  expect((await bot.render({ tools: ["skill_search"] })).prefix.match(/Does \w/g)).toEqual(["Does z"]);
  expect(bot.warnings).toMatchObject([{ code: "pinned-skill-missing", message: expect.stringContaining('"gone"') }]);
});

describe("skills as people write them", () => {
  it("are all listed, or warned of", async () => {
    const bot = await openBot({
      "skills/a/SKILL.md": skill("a", "Tidy logs. Best for: noisy builds"),
      "skills/b/SKILL.md": skill("b", "Walk a tree.\nargument-hint: [dir] then [depth]"),
      "skills/c/SKILL.md": `\uFEFF${skill("c").replaceAll("\n", "\r\n")}`,
      "skills/d/SKILL.md": skill("d", ">-\n  Folded over\n  two lines."),
      "skills/e/SKILL.md": "# E\n\nNo front\nmatter.\n\nSteps.",
      ".agents/skills/f/SKILL.md": skill("f"),
      ".codex/skills/g/SKILL.md": skill("g"),
      "skills/hopeless/SKILL.md": "\n---\nname: hopeless\n",
    });
    expect(bot.skills).toEqual([
      "a (skills/a/SKILL.md): Tidy logs. Best for: noisy builds",
      "b (skills/b/SKILL.md): Walk a tree.",
      "c (skills/c/SKILL.md): Does c.",
      "d (skills/d/SKILL.md): Folded over two lines.",
      "e (skills/e/SKILL.md): No front matter.",
      "f (.agents/skills/f/SKILL.md): Does f.",
      "g (.codex/skills/g/SKILL.md): Does g.",
    ]);
    expect(bot.warnings).toMatchObject([{ code: "skill-invalid", file: "skills/hopeless/SKILL.md", line: 2 }]);
  });
});
