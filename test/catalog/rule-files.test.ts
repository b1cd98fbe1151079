import { describe, expect, it } from "vitest";
import { occurrences, openBot, watching } from "./harness.ts";

const rule = (frontMatter: string, body = "Use zod.") => `---\n${frontMatter}\n---\n${body}\n`;
const pointersIn = (prefix: string) => prefix.split("# Rules for parts of the work")[1]?.match(/^- .*/gm) ?? [];

describe("a coding tool's instructions", () => {
  it.each([
    ".cursorrules",
    ".cursor/rules/a.mdc",
    ".clinerules",
    ".clinerules/01-a.md",
    ".github/copilot-instructions.md",
    "GEMINI.md",
    ".claude/rules/api/a.md",
    ".windsurfrules",
    ".windsurf/rules/a.md",
    ".roo/rules/a.md",
    ".kiro/steering/a.md",
    ".junie/guidelines.md",
    ".goosehints",
  ])("in %s are loaded, alone or beside AGENTS.md, with their limits in minimal", async (path) => {
    const text = "## Tests\nRun them.\n## Git\nNever force push.";
    const alone = await openBot({ [path]: text });
    expect(alone).toMatchObject({ shown: [path], warned: [] });
    expect(await alone.prefixIn("minimal")).toMatch(/">\n## Git\nNever force push\.\n<\/file>/);
    expect(await openBot({ [path]: text, "AGENTS.md": "Work." })).toMatchObject({
      shown: ["AGENTS.md", path],
      warned: [],
    });
  });

  it.each([".claude/rules/user.md", ".clinerules/memory.md"])(
    "in %s stay private, with a warning that says why",
    async (path) => {
      const { prefix, warned } = await openBot({ [path]: "Ann lives in Leeds.", "AGENTS.md": "Work." });
      expect(prefix).not.toContain("Leeds");
      expect(warned.join()).toContain("private-withheld");
    },
  );

  it.each([
    [".cursor/rules/a.mdc", "description: The stack\nglobs: *.ts\nalwaysApply: true"],
    [".github/instructions/a.instructions.md", 'applyTo: "**"'],
    [".windsurf/rules/a.md", "trigger: always_on"],
    [".kiro/steering/a.md", "inclusion: always"],
    [".claude/rules/a.md", "description: The stack"],
  ])("in %s with %j always apply, and lose their front matter", async (path, frontMatter) => {
    const { prefix } = await openBot({ [path]: rule(frontMatter) });
    expect(prefix).toContain(`<file path="${path}">\nUse zod.\n</file>`);
    expect(pointersIn(prefix)).toEqual([]);
  });

  it.each([
    [".cursor/rules/a.mdc", "globs: *.ts,src/*.{a,b}\nalwaysApply: false", "for files that match *.ts, src/*.{a,b}"],
    [".cursor/rules/a.mdc", 'description: Schemas\nglobs: ["a/**"]', "for files that match a/** (Schemas)"],
    [".cursor/rules/a.mdc", "description: Schemas\nglobs:\nalwaysApply: false", "for this subject (Schemas)"],
    [".cursor/rules/a.mdc", "description:\nglobs:\nalwaysApply: false", "when the user asks for it"],
    [".claude/rules/a.md", 'paths:\n  - "api/**"\n  - db/** # too', "for files that match api/**, db/**"],
    [".github/instructions/a.instructions.md", "applyTo: '**/*.kt'", "for files that match **/*.kt"],
    [".kiro/steering/a.md", "inclusion: fileMatch\nfileMatchPattern: '*.tf'", "for files that match *.tf"],
    ["web/.cursor/rules/a.mdc", "globs: *.css", "for files that match *.css in web/"],
    ["api/AGENTS.md", "title: API", "for all work in api/"],
    ["packages/cli/GEMINI.md", "title: CLI", "for all work in packages/cli/"],
  ])("in %s with %j are pointed to with their scope", async (path, frontMatter, scope) => {
    const bot = await openBot({ [path]: rule(frontMatter) });
    expect(bot).toMatchObject({ shown: [], warned: [] });
    expect(pointersIn(await bot.prefixIn("task"))).toEqual([`- ${path}: ${scope}`]);
  });

  it.each([
    [".cursor/rules.md", "import it with @.cursor/rules.md"],
    [".roo/rules/a.xml", "import it with @.roo/rules/a.xml"],
    [".roo/rules-debug/AGENTS.md", "is for one mode of another tool"],
    [".roo/rules-debug/1_steps.xml", "is for one mode of another tool"],
    ["test/fixtures/app/AGENTS.md", "fixtures/ holds test data"],
    ["api/CLAUDE.local.md", "send it in context.files"],
  ])("in %s are a warning that says why", async (file, words) => {
    const bot = await openBot({ [file]: "Use zod." });
    expect(bot.prefix).not.toContain(file);
    expect(bot.warnings).toMatchObject([{ code: "file-unused", file, message: expect.stringContaining(words) }]);
  });

  it("are loaded, with their scope and no pointer or warning, once they are imported", async () => {
    const bot = await openBot({
      "AGENTS.md": "See @.cursor/rules/a.mdc and @.cursor/rules.md",
      ".cursor/rules/a.mdc": rule("globs: *.ts"),
      ".cursor/rules.md": "Use tabs.",
    });
    expect(bot).toMatchObject({ shown: ["AGENTS.md", ".cursor/rules/a.mdc", ".cursor/rules.md"], warned: [] });
    expect(bot.prefix).toContain("globs: *.ts");
    expect(pointersIn(bot.prefix)).toEqual([]);
  });

  it("say once what two tools' files both say, and lose nothing that only one says", async () => {
    const common = "## Tests\nRun them.\n\n## Git\nRebase.\n";
    const bot = await openBot({
      "CLAUDE.md": `# Claude\n\n${common}`,
      "GEMINI.md": `# Gemini\n\n${common}\n### Tags\nSign each one.`,
      ".cursorrules": `# Cursor\n\n${common}`,
    });
    expect(occurrences(bot.prefix, "Rebase.")).toBe(1);
    expect(bot.prefix).toContain('"GEMINI.md">\n# Gemini\n\n## Git\n\n### Tags\nSign each one.\n</file>');
    expect(bot).toMatchObject({
      shown: ["CLAUDE.md", "GEMINI.md"],
      warned: ["file-duplicate .cursorrules", "file-duplicate GEMINI.md"],
    });
  });

  it("of one folder are pointed to once", async () => {
    const bot = await openBot({
      "a/AGENTS.md": "Old.",
      "a/AGENTS.override.md": "New.",
      "b/AGENTS.md": "One.",
      "b/CLAUDE.md": "@AGENTS.md",
    });
    expect(pointersIn(bot.prefix)).toEqual([
      "- a/AGENTS.override.md: for all work in a/",
      "- b/AGENTS.md: for all work in b/",
    ]);
    expect(bot.warned).toEqual(["file-duplicate b/CLAUDE.md", "file-overridden a/AGENTS.md"]);
  });

  it("cost only themselves if they cannot be read, and lead to nothing private", async () => {
    const bot = await openBot({
      "AGENTS.md": "Work.",
      "MEMORY.md": "Likes tea.",
      ".cursorrules": Buffer.from("Café", "latin1"),
      ".claude/rules/a.md": { link: "../../MEMORY.md" },
    });
    expect(bot).toMatchObject({
      shown: ["AGENTS.md"],
      warned: ["file-unreadable .cursorrules", "link-not-followed .claude/rules/a.md"],
    });
  });

  it("in a subfolder of an inline agent say which folder they are for", async () => {
    const agent = { id: "a", files: [{ path: "api/AGENTS.md", content: "Use zod." }] };
    const { prefix } = await (await openBot({ "AGENTS.md": "Work." })).render({ agent });
    expect(prefix).toContain("Use zod.\n</file>\nThat file applies only to work in api/.");
  });

  it("arrive while the service runs", async () => {
    const live = await watching({ "agents/bot/AGENTS.md": "Work.", "agents/bot/api/main.c": "" });
    live.write({ "agents/bot/.cursor/rules/a.mdc": "Use zod." });
    await live.arrives("Use zod.");
    live.write({ "agents/bot/api/AGENTS.md": "Use tabs." });
    await live.arrives("api/AGENTS.md: for all work in api/");
  });
});

it("CLAUDE.local.md reaches only a private audience, even if it is imported", async () => {
  const bot = await openBot({ "CLAUDE.md": "Work. @CLAUDE.local.md", "CLAUDE.local.md": "My sandbox is on port 81." });
  expect((await bot.render({ audience: "private" })).session).toContain("port 81");
  expect(JSON.stringify(await bot.render({ audience: "shared" }))).not.toContain("port 81");
});
