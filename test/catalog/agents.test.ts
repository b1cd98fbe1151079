import { describe, expect, it } from "vitest";
import { type Files, openGate, tempFolder } from "../support/catalog.ts";
import { postJson } from "../support/launch.ts";
import { startServer } from "../support/server.ts";
import { faultsIn, occurrences, openBot, section, skill, under } from "./harness.ts";

const FILES = {
  "TOOLS.md": "The printer is upstairs.",
  "CLAUDE.md": "Prefer small commits.",
  "AGENTS.md": "# Work\n\n## Voice\n<!-- modes: full -->\nBe warm.\n\n## Safety\nNever pay.",
  "SOUL.md": "---\ntitle: Soul\n---\nCalm.",
  "IDENTITY.md": "An otter.",
  "TEAM.md": "The editor approves posts.",
  "USER.md": "Likes tea.",
  "MEMORY.md": "The gate code changed.",
  "HEARTBEAT.md": "- Check the inbox.",
};
const PRIVATE_HEARTBEAT = { mode: "full", audience: "private", runKind: "heartbeat" } as const;

describe("an agent's files", () => {
  it("each go to their own layer", async () => {
    const bot = await openBot(FILES);
    const { session, turn } = await bot.render(PRIVATE_HEARTBEAT);
    expect(bot.shown).toEqual(["IDENTITY.md", "SOUL.md", "TEAM.md", "AGENTS.md", "CLAUDE.md", "TOOLS.md"]);
    expect(session).toMatch(/Likes tea[\s\S]*gate code/);
    expect(turn).toContain("Check the inbox.");
    expect(await bot.render()).toMatchObject({ session: "", turn: "" });
    expect(bot.warned).toEqual([]);
  });

  it("match in any case, private ones too", async () => {
    const bot = await openBot({ "Soul.MD": "Calm.", "agents.md": "Work.", "Memory/memory.md": "Secret." });
    expect(bot.shown).toEqual(["Soul.MD", "agents.md"]);
    expect((await bot.render({ audience: "private" })).session).toContain("Secret.");
    expect((await bot.render({ audience: "shared" })).session).toBe("");
  });

  it.each<[string, (text: string) => string]>([
    ["a BOM", (text) => `\uFEFF${text}`],
    ["CRLF", (text) => text.replaceAll("\n", "\r\n")],
    ["CR", (text) => text.replaceAll("\n", "\r")],
    ["trailing spaces", (text) => text.replaceAll("\n", " \t\n")],
    ["no final newline", (text) => text.trimEnd()],
    ["blank lines at both ends", (text) => `\n\n${text}\n\n`],
  ])("give the same prompt when saved with %s", async (_, save) => {
    const clean = {
      ...FILES,
      "agent.yaml": "name: Bot\nvars:\n  motto: >-\n    Slow and\n    sure",
      "skills/a/SKILL.md": "---\nname: tidy\ndescription: |\n  Tidy\n  logs.\n---\nSteps.",
      "sections/x.md": section("{% if mode == 'full' -%}\nOne.\n{{ agent.vars.motto }}\n{% endif %}", "title: X"),
    };
    const render = async (change: (text: string) => string) => {
      const files = Object.fromEntries(Object.entries(clean).map(([path, text]) => [path, change(`${text}\n`)]));
      return (await openBot(files)).render(PRIVATE_HEARTBEAT);
    };
    const expected = await render((text) => text);
    expect(expected.prefix).toContain("One.\nSlow and sure");
    expect(await render(save)).toEqual(expected);
  });

  it("keep prose that stands between two rules at the top", async () => {
    const text = "---\nImportant: never pay.\nAsk the owner first, always.\n---\nWork.";
    expect((await openBot({ "AGENTS.md": text })).prefix).toContain(text);
  });

  it("are never skipped in silence", async () => {
    const skipped = [".claude/rules.md", "BOOT.md", "SOUL.md.txt", "api/SOUL.md"];
    const bot = await openBot(Object.fromEntries([...skipped, "memory/2027-01-01.md"].map((path) => [path, path])));
    expect(bot.shown).toEqual([]);
    expect(bot.warned).toEqual([...skipped, "memory/"].map((path) => `file-unused ${path}`));
  });

  it.each<[string, Uint8Array]>([
    ["MEMORY.md", Buffer.from("Café").subarray(0, 4)],
    ["memory/USER.md", Buffer.from("Tea.", "utf16le")],
    ["MEMORY.md", Buffer.alloc(5 * 2 ** 20, "a")],
  ])("load without a private one that cannot be read (%#: %s)", async (path, bytes) => {
    const bot = await openBot({ "AGENTS.md": "Work.", "USER.md": "Likes tea.", [path]: bytes });
    expect(bot).toMatchObject({ shown: ["AGENTS.md"], warned: [`file-unreadable ${path}`] });
    expect((await bot.render({ audience: "private" })).session.match(/<file .*/g)).toEqual(['<file path="USER.md">']);
  });

  it("are warned of when the agent leaves their section out", async () => {
    const bot = await openBot({ "agent.yaml": "omit: [team]", "TEAM.md": "Us." });
    expect(bot.warned).toEqual(["file-unused TEAM.md"]);
  });

  it("are never loaded twice", async () => {
    const text = "# Work\n<!-- modes: full, task -->\nRun the tests.\n";
    for (const twin of [text.replaceAll("\n", "\r\n"), { link: "AGENTS.md" }, "@AGENTS.md\n"]) {
      const bot = await openBot({ "AGENTS.md": text, "CLAUDE.md": twin });
      expect(bot.shown).toEqual(["AGENTS.md"]);
      // An orchestrator that works in the agent's own repository sends the same file again.
      const { prefix, session } = await bot.render({ context: { files: [{ path: "AGENTS.md", content: text }] } });
      expect(occurrences(prefix + session, "Run the tests.")).toBe(1);
    }
  });

  it("reach the model without the notes about them", async () => {
    const notes = '---\ntitle: "Template"\n# a comment\ndate created: today\nread_when:\n- starting\n---\n\n';
    const bot = await openBot({
      "SOUL.md": `${notes}Calm.`,
      "HEARTBEAT.md": `${notes}# Heartbeat\n\n<!-- Add tasks\nbelow. -->\n\n## Daily\n- [ ]\n\n# Keep it empty to skip.`,
    });
    expect(bot.prefix).toContain('<file path="SOUL.md">\nCalm.\n</file>');
    expect((await bot.render({ runKind: "heartbeat" })).turn).toBe("");
  });

  it("give the same bytes in any order, locale or time zone", async () => {
    const files = Object.entries<Files[string]>({
      ...Object.fromEntries(["b", "ä", "A", "I"].map((name) => [`skills/${name}/SKILL.md`, skill(name)])),
      "IDENTITY.md": "An otter.",
      "AGENTS.md": "Work.",
      "CLAUDE.md": "Work.",
      "agents.md": "Rest.",
    });
    async function buildIn(entries: typeof files, env: Record<string, string>, tools: string[]) {
      const { url } = await startServer(
        ["--templates", tempFolder(under("agents/bot", Object.fromEntries(entries)))],
        env,
      );
      const { prompt, cache, revision } = await (await postJson(`${url}/build`, { agent: "bot", tools })).json();
      return { prompt, key: cache.key, revision };
    }
    const [first, second] = await Promise.all([
      buildIn(files, { LANG: "C", LC_ALL: "C", TZ: "UTC" }, ["read", "Zip", "exec"]),
      buildIn(files.toReversed(), { LANG: "tr_TR.UTF-8", LC_ALL: "tr_TR.UTF-8", TZ: "Pacific/Kiritimati" }, [
        "exec",
        "read",
        "Zip",
        "read",
      ]),
    ]);
    expect(first.prompt.prefix.match(/(?<=Does )./g)).toEqual(["A", "I", "b", "ä"]);
    expect(second).toEqual(first);
  });
});

describe("a workspace", () => {
  const project = { ...FILES, ".claude/skills/a/SKILL.md": skill("a") };

  it("gives the same prompt as its files copied in", async () => {
    const pointed = await openBot({ "agent.yaml": "workspace: ../../repo" }, under("repo", project));
    const copied = await openBot(project);
    expect(pointed.skills).toEqual(["a (.claude/skills/a/SKILL.md): Does a."]);
    expect(await pointed.render(PRIVATE_HEARTBEAT)).toEqual(await copied.render(PRIVATE_HEARTBEAT));
  });

  it("is read once when it lies inside the agent's folder", async () => {
    const bot = await openBot({ "agent.yaml": "workspace: repo", ...under("repo", project) });
    expect(bot.prefix).toBe((await openBot(project)).prefix);
    expect(bot.warned).toEqual([]);
  });

  it("gives way to the agent's own folder, whose skills are located from the workspace", async () => {
    const bot = await openBot(
      { "agent.yaml": "workspace: ../../repo", "soul.md": "Gruff.", ".claude/skills/own/SKILL.md": skill("a", "Own.") },
      under("repo", { "SOUL.md": "Calm.", "skills/a/SKILL.md": skill("a") }),
    );
    expect(bot.shown).toEqual(["soul.md"]);
    expect(bot.skills).toEqual(["a (../agents/bot/.claude/skills/own/SKILL.md): Own."]);
    expect(bot.warned).toEqual(["file-overridden SOUL.md", "skill-duplicate skills/a/SKILL.md"]);
  });

  it("takes the place of a shipped agent's files", async () => {
    const gate = await openGate({ "agents/assistant/agent.yaml": "workspace: ../../repo", "repo/SOUL.md": "Calm." });
    const { prefix } = await gate.render({ agent: "assistant" });
    expect(prefix.match(/<file .*/g)).toEqual(['<file path="SOUL.md">']);
    expect(prefix).not.toContain("# Skills");
  });

  it("holds no templates or settings", async () => {
    const bot = await openBot(
      { "agent.yaml": "workspace: ../../repo" },
      under("repo", { "agent.yaml": "not: ours", "sections/intro.md": "{{ chapter", "AGENTS.md": "Work." }),
    );
    expect(bot.shown).toEqual(["AGENTS.md"]);
  });
});

describe("links", () => {
  const outside = { "out/notes.md": "SECRET", "out/skills/s/SKILL.md": skill("s", "SECRET") };

  it.each<[string, Files, string]>([
    ["a file outside", { "SOUL.md": { link: "../../out/notes.md" } }, "SOUL.md"],
    [
      "a sibling whose name starts the same",
      { "SOUL.md": { link: "../bot2/n.md" }, "../bot2/n.md": "SECRET" },
      "SOUL.md",
    ],
    ["a skills folder outside", { skills: { link: "../../out/skills" } }, "skills"],
    ["a skill outside", { "skills/s/SKILL.md": { link: "../../../../out/skills/s/SKILL.md" } }, "skills/s/SKILL.md"],
    ["a tool's folder outside", { ".claude": { link: "../../out" } }, ".claude"],
    ["nothing", { "AGENTS.md": { link: "gone.md" } }, "AGENTS.md"],
    ["itself", { "AGENTS.md": { link: "AGENTS.md" } }, "AGENTS.md"],
    ["MEMORY.md", { "SOUL.md": { link: "memory.MD" }, "memory.MD": "SECRET" }, "SOUL.md"],
    ["USER.md in two hops", { "SOUL.md": { link: "a" }, a: { link: "USER.md" }, "USER.md": "SECRET" }, "SOUL.md"],
    ["a daily note", { "TOOLS.md": { link: "memory/day.md" }, "memory/day.md": "SECRET" }, "TOOLS.md"],
    ["what MEMORY.md links to", { "SOUL.md": { link: "n" }, "MEMORY.md": { link: "n" }, n: "SECRET" }, "SOUL.md"],
    [
      "MEMORY.md from a skill",
      { "skills/s/SKILL.md": { link: "../../MEMORY.md" }, "MEMORY.md": "SECRET" },
      "skills/s/SKILL.md",
    ],
    ["memory/ from skills", { "skills/m": { link: "../memory" }, "memory/SKILL.md": "SECRET" }, "skills/m"],
    [
      "memory/ by way of its parent",
      { "skills/up": { link: "../data" }, "data/memory/SKILL.md": "SECRET" },
      "skills/up/memory/SKILL.md",
    ],
    [".git", { "TOOLS.md": { link: ".git/config" }, ".git/config": "SECRET" }, "TOOLS.md"],
  ])("to %s are not followed", async (_, files, path) => {
    const bot = await openBot(files, outside);
    expect(bot.prefix).not.toContain("SECRET");
    expect(bot.warned).toContain(`link-not-followed ${path}`);
  });

  it.each<[string, Files]>([
    ["a note", { "memory/b.md": { link: "../notes/b.md" } }],
    ["a deep note", { "memory/2027/01/b.md": { link: "../../../notes/b.md" } }],
    ["a folder of notes", { "memory/old": { link: "../notes" } }],
    ["a USER.md in a subfolder", { "app/USER.md": { link: "../notes/b.md" } }],
    ["a link in a linked folder", { "memory/old": { link: "../attic" }, "attic/b.md": { link: "../notes/b.md" } }],
  ])("make private what %s leads to", async (_, links) => {
    const bot = await openBot({
      ...links,
      "AGENTS.md": "Read @notes/b.md",
      "notes/b.md": "SECRET",
      "skills/s/SKILL.md": { link: "../../notes/b.md" },
    });
    expect(bot.prefix).not.toContain("SECRET");
    expect(bot.warned).toEqual(
      expect.arrayContaining(["import-not-followed AGENTS.md", "link-not-followed skills/s/SKILL.md"]),
    );
  });

  it("do not make the whole agent private", async () => {
    expect((await openBot({ "AGENTS.md": "Work.", "memory/up": { link: ".." } })).shown).toEqual(["AGENTS.md"]);
  });

  it("are followed inside the folder, and each thing is read once", async () => {
    const bot = await openBot({
      "SOUL.md": { link: "docs/soul.txt" },
      "docs/soul.txt": "Calm.",
      ".agents/skills/a/SKILL.md": skill("a"),
      ".claude/skills": { link: "../.agents/skills" },
      "library/b/SKILL.md": skill("b"),
      "skills/b": { link: "../library/b" },
      "skills/loop": { link: "." },
      "skills/root": { link: ".." },
    });
    expect(bot.prefix).toContain("Calm.");
    expect(bot.skills).toEqual(["a (.agents/skills/a/SKILL.md): Does a.", "b (skills/b/SKILL.md): Does b."]);
    expect(bot.warned).toEqual([]);
  });

  it("may stand for the whole agent", async () => {
    const bot = await openBot({}, { "agents/bot": { link: "../elsewhere" }, "elsewhere/SOUL.md": "Calm." });
    expect(bot.shown).toEqual(["SOUL.md"]);
  });
});

it("never looks in node_modules or .git", async () => {
  const folders = ["node_modules/p/skills/a", "skills/node_modules/b", ".git/skills/c", "app/node_modules/d"];
  const bot = await openBot(Object.fromEntries(folders.map((folder) => [`${folder}/SKILL.md`, skill("x")])));
  expect(bot).toMatchObject({ skills: [], warned: [] });
});

describe("an inline agent", () => {
  it("gives the same prompt as the same agent in a folder", async () => {
    const bot = await openBot({ ...FILES, "skills/a/SKILL.md": skill("a") });
    const agent = {
      id: "bot",
      files: Object.entries(FILES).map(([path, content]) => ({ path, content })),
      skills: [{ name: "a", description: "Does a.", location: "skills/a/SKILL.md" }],
    };
    for (const mode of ["full", "task", "minimal", "none"] as const) {
      const request = { ...PRIVATE_HEARTBEAT, mode };
      expect(await bot.render({ ...request, agent })).toEqual(await bot.render(request));
    }
  });

  it("has its text taken as data, and its warnings in the reply", async () => {
    const text = "{{ agent.name }} {% raw %}";
    const { prefix, warnings } = await (await openGate()).render({
      agent: { id: "a", sections: [{ id: "x", modes: ["full"], text }], files: [{ path: "NOTES.md", content: "N." }] },
    });
    expect(occurrences(prefix, text)).toBe(1);
    expect(warnings).toMatchObject([{ code: "file-unused", file: "NOTES.md" }]);
  });
});

describe("a mistyped setting", () => {
  it("is refused, in a file and in a request", async () => {
    const faultIn = async (path: string, text: string) => (await faultsIn({ [path]: text }, false)).join();
    expect(await faultIn("agents/a/agent.yaml", "mode: minmal")).toMatch(/agent.yaml:1: mode: "minmal"/);
    expect(await faultIn("agents/a/agent.yaml", "promptMode: task")).toMatch(/agent.yaml:1: promptMode/);
    expect(await faultIn("sections/x.md", "---\nmodes: [ful]\n---\nX.")).toMatch(/x.md:2: modes.0: "ful"/);
    const gate = await openGate();
    await expect(gate.build({ agent: "coder", mode: "minmal" } as never)).rejects.toThrow(/"minmal"/);
    await expect(gate.build({ agent: { id: "a", promptMode: "task" } } as never)).rejects.toThrow(/promptMode/);
  });
});
