import { describe, expect, it } from "vitest";
import type { Files } from "../support/catalog.ts";
import { occurrences, openBot } from "./harness.ts";

describe("AGENTS.override.md", () => {
  const base = { "AGENTS.md": "Base.", "AGENTS.override.md": "Override." };

  it.each<[string, Files, string[]]>([
    ["replaces AGENTS.md", {}, ["AGENTS.override.md"]],
    ["counts for nothing when it is empty", { "AGENTS.override.md": " \n" }, ["AGENTS.md"]],
    ["may import AGENTS.md to add to it", { "AGENTS.override.md": "@AGENTS.md\nMore." }, Object.keys(base).reverse()],
    ["is not undone by a CLAUDE.md that imports AGENTS.md", { "CLAUDE.md": "@AGENTS.md" }, ["AGENTS.override.md"]],
    ["is not undone by a CLAUDE.md that links to it", { "CLAUDE.md": { link: "AGENTS.md" } }, ["AGENTS.override.md"]],
  ])("%s", async (_, files, shown) => {
    const bot = await openBot({ ...base, ...files });
    expect(bot.shown).toEqual(shown);
    expect(bot.warned.includes("file-overridden AGENTS.md")).toBe(!shown.includes("AGENTS.md"));
  });

  it("holds for its own folder alone, among project files that go broadest first", async () => {
    const paths = ["api/v1/AGENTS.md", "api/AGENTS.md", "api\\agents.override.md", "./AGENTS.md"];
    const files = paths.map((path) => ({ path, content: `For ${path}` }));
    const { session } = await (await openBot(base)).render({ context: { files } });
    expect(session.match(/(?<=path=").*(?=")/g)).toEqual(["AGENTS.md", "api/agents.override.md", "api/v1/AGENTS.md"]);
  });
});

describe("an @path import", () => {
  it.each([
    "@docs/git.md",
    "- Workflow: @docs/git.md",
    "See @./docs/git.md.",
    "See @docs/git.md#branches, then push.",
    "See **@docs/git.md**",
    "See @docs\\git.md",
    "参见 @docs/git.md。然后提交",
  ])("is followed in %j", async (line) => {
    const bot = await openBot({ "CLAUDE.md": `Work.\n${line}`, "docs/git.md": "Rebase." });
    expect(bot).toMatchObject({ shown: ["CLAUDE.md", "docs/git.md"], warned: [] });
  });

  it.each([
    "`@docs/git.md`",
    "`` @docs/git.md ``",
    "```\n@docs/git.md\n```",
    "- ~~~\n  @docs/git.md\n  ~~~",
    "Once <!-- @docs/git.md -->",
    "Mail ops@docs/git.md",
    "Ask @ops about @types/node.",
  ])("is no import in %j", async (line) => {
    const bot = await openBot({ "CLAUDE.md": `Work.\n${line}`, "docs/git.md": "Rebase." });
    expect(bot).toMatchObject({ shown: ["CLAUDE.md"], warned: [] });
    expect(bot.prefix).toContain(line);
  });

  it("is no import in a block comment", async () => {
    const bot = await openBot({ "CLAUDE.md": "Work.\n<!--\n@docs/git.md\n-->", "docs/git.md": "Rebase." });
    expect(bot).toMatchObject({ shown: ["CLAUDE.md"], warned: [] });
  });

  it("starts from the importing file, takes any text, and ends at a cycle", async () => {
    const bot = await openBot({
      ".claude/CLAUDE.md": "See @../docs/my\\ notes.md",
      "docs/my notes.md": "See @../package.json and @AGENTS.md",
      "docs/AGENTS.md": "Back to @../.claude/CLAUDE.md",
      "package.json": "{}",
    });
    expect(bot.shown).toEqual([".claude/CLAUDE.md", "docs/my notes.md", "package.json", "docs/AGENTS.md"]);
    expect(bot.warned).toEqual([]);
  });

  it("finds the agent's own files in any case", async () => {
    const bot = await openBot({ "CLAUDE.md": "@agents.md", "AGENTS.md": "Work." });
    expect(bot).toMatchObject({ shown: ["AGENTS.md"], warned: [] });
  });

  it("goes five hops deep", async () => {
    const chain = Object.fromEntries([1, 2, 3, 4, 5, 6].map((n) => [`d/${n}.md`, `Step ${n}. @${n + 1}.md`]));
    const bot = await openBot({ "CLAUDE.md": "@d/1.md", ...chain });
    expect(bot.shown).toEqual(Object.keys(chain).slice(0, 5));
    expect(bot.warned).toEqual(["import-not-followed d/5.md"]);
  });

  it.each<[string, Files, RegExp]>([
    ["../../out.md", {}, /leaves the folder/],
    ["docs/../../../out.md", {}, /leaves the folder/],
    ["~/out.md", {}, /leaves the folder/],
    ["/out.md", {}, /leaves the folder/],
    ["up/out.md", { up: { link: "../.." } }, /leads out/],
    ["MEMORY.md", { "MEMORY.md": "SECRET" }, /private/],
    ["./user.md", { "USER.md": "SECRET" }, /private/],
    ["Memory/day.md", { "Memory/day.md": "SECRET" }, /private/],
    ["notes/day.md", { notes: { link: "memory" }, "memory/day.md": "SECRET" }, /private/],
    ["notes/day.md", { memory: { link: "notes" }, "notes/day.md": "SECRET" }, /private/],
    ["node_modules/p/README.md", { "node_modules/p/README.md": "SECRET" }, /node_modules/],
    ["gone.md", {}, /no file/],
    ["logo.png", { "logo.png": new Uint8Array([0x89, 0x50]) }, /UTF-8/],
  ])("of %s is refused with a warning", async (path, files, why) => {
    const bot = await openBot({ "AGENTS.md": `Work.\n@${path}`, ...files }, { "out.md": "SECRET" });
    expect(bot.prefix).not.toContain("SECRET");
    expect(bot.warnings).toContainEqual(
      expect.objectContaining({ code: "import-not-followed", file: "AGENTS.md", message: expect.stringMatching(why) }),
    );
  });

  it("is not lost in silence behind hundreds of mentions", async () => {
    const mentions = Array.from({ length: 300 }, (_, n) => `@user${n}`).join(" ");
    const bot = await openBot({ "AGENTS.md": `${mentions}\n@docs/git.md`, "docs/git.md": "Rebase." });
    expect(bot.warnings).toMatchObject([{ message: expect.stringContaining('"docs/git.md" comes after too many') }]);
  });

  it.each(["", "/srv/app/", "../"])("among files sent under %j reaches only those files", async (folder) => {
    const bot = await openBot({ "SOUL.md": "Calm.", "docs/git.md": "On disk." });
    const files = Object.entries({ "CLAUDE.md": "@AGENTS.md", "AGENTS.md": "Work. @docs/git.md" });
    const { session, warnings } = await bot.render({
      context: { files: files.map(([name, content]) => ({ path: folder + name, content })) },
    });
    expect(occurrences(session, "<file")).toBe(1);
    expect(session).not.toContain("On disk.");
    expect(warnings).toMatchObject([{ code: "import-not-followed", file: `${folder}AGENTS.md` }]);
  });
});
