import { describe, expect, it } from "vitest";
import type { Files } from "../support/catalog.ts";
import { faultsIn, openBot } from "./harness.ts";

/** The marks, such as `[a]`, that reach each mode. */
async function marksByMode(files: Files) {
  const bot = await openBot(files);
  const marks = async (mode: "full" | "task" | "minimal") => {
    const prefix = await bot.prefixIn(mode);
    expect(prefix).not.toMatch(/<!-- ?modes/i);
    return (prefix.match(/(?<=\[)\w(?=\])/g) ?? []).join("");
  };
  return { full: await marks("full"), task: await marks("task"), minimal: await marks("minimal") };
}

describe("a modes line", () => {
  it("gates down to the next heading of its level, and the innermost decides", async () => {
    const text = [
      "[a]",
      "## Chat\n<!-- modes: full -->\n[b]",
      "### Jokes\n[c]\n```\n## Not a heading\n```\n[d]",
      "### Quiet hours\n\n<!--Modes: [task, minimal]-->\n\n[e]",
      "## Work\n[f]",
      "Voice\n-----\n<!-- modes : full -->\n[g]",
      "# End\n[h]",
    ].join("\n\n");
    expect(await marksByMode({ "SOUL.md": text })).toEqual({ full: "abcdfgh", task: "aefh", minimal: "e" });
  });

  it("leaves the rest of the text as it was", async () => {
    const { prefix } = await openBot({
      "AGENTS.md": "# A\n<!-- modes: full -->\nOne.\n\n# B\n\n<!-- modes: full -->\n\nTwo.",
    });
    expect(prefix).toContain("\n# A\nOne.\n\n# B\n\nTwo.\n");
  });

  it.each([
    "<!-- modes: full -->\u00a0",
    "<!-- modes: full --> [b]",
    "<!--\nmodes: full\n-->",
    "<!-- modes：full -->",
    "<!--- modes: full --->",
  ])("gates when typed as %j", async (gate) => {
    const { task, full } = await marksByMode({ "AGENTS.md": `## Work\n[a]\n## Chat\n${gate}\n[c]` });
    expect([task, full.at(-1)]).toEqual(["a", "c"]);
  });

  it("holds past a heading that is commented out, as a safety part does", async () => {
    const draft = "<!--\n## Draft\n```\n-->";
    const text = `## Safety\n[a]\n${draft}\n[b]\n## Chat\n<!-- modes: full -->\n${draft}\n[c]\n<!-- open\n## Work\n[d]`;
    expect(await marksByMode({ "AGENTS.md": text })).toEqual({ full: "abcd", task: "abd", minimal: "ab" });
  });

  it("is plain text in a code fence", async () => {
    const text = "# How to gate\n```\n# Voice\n<!-- modes: ful -->\n```";
    expect(await (await openBot({ "AGENTS.md": text })).prefixIn("task")).toContain(text);
  });

  it.each([
    ["below a paragraph", "# B\nTwo.\n<!-- modes: full -->\n[b]", 9],
    ["on the heading's own line", "# B <!-- modes: full -->\n[b]", 7],
  ])("%s gates nothing, and is warned of by its line", async (_, text, line) => {
    const files = { "AGENTS.md": `---\ntitle: T\n---\n# A\n<!-- modes: full -->\n[a]\n${text}` };
    expect(await marksByMode(files)).toMatchObject({ full: "ab", task: "b" });
    expect((await openBot(files)).warnings).toMatchObject([{ code: "gate-misplaced", file: "AGENTS.md", line }]);
  });

  it("with an unknown mode is refused by its line, in a folder and inline", async () => {
    const content = "\r\n# A\r\nOne.\r\n\r\n# B\r\n\r\n<!-- modes: full, tsak -->\r\n";
    expect(await faultsIn({ "agents/a/SOUL.md": content }, false)).toEqual([
      expect.stringMatching(/^agents\/a\/SOUL.md:7: .*"tsak"/),
    ]);
    const bot = await openBot({ "SOUL.md": "Calm." });
    await expect(bot.render({ agent: { id: "a", files: [{ path: "SOUL.md", content }] } })).rejects.toMatchObject({
      status: 400,
      message: expect.stringContaining("SOUL.md:7"),
    });
  });

  it("gates what its part imports, unless another part imports that too", async () => {
    const files = {
      "AGENTS.md": "## Voice\n<!-- modes: full -->\n@d/voice.md\n@d/both.md\n\n## Work\n[a]",
      "TOOLS.md": "@d/both.md",
      "d/voice.md": "# Tone\n[b] @jokes.md",
      "d/jokes.md": "[c]",
      "d/both.md": "[d]",
    };
    expect(await marksByMode(files)).toEqual({ full: "abcd", task: "ad", minimal: "" });
  });
});

describe("gates in agent.yaml", () => {
  const AGENTS = "# Shop\n## 💬 Group chats!\n[a]\n### Rules\n[b]\n## Mail\n[c]\n### Rules\n[d]";

  it.each([
    ['"AGENTS.md#💬 Group chats!": [full]', { full: "abcd", task: "cd", minimal: "" }],
    ["./agents.md#group  chats: [full]", { full: "abcd", task: "cd", minimal: "" }],
    ["AGENTS.md#Rules: [full, minimal]", { full: "abcd", task: "ac", minimal: "bd" }],
    ["AGENTS.md#Mail > Rules: [minimal]\n  AGENTS.md#Rules: [full]", { full: "abc", task: "ac", minimal: "d" }],
    ["AGENTS.md: [full]\n  AGENTS.md#Mail: [task]", { full: "ab", task: "cd", minimal: "" }],
  ])("gate by path and heading: %j", async (gates, marks) => {
    const files = { "AGENTS.md": AGENTS, "agent.yaml": `gates:\n  ${gates}` };
    expect(await marksByMode(files)).toEqual(marks);
    expect((await openBot(files)).warnings).toEqual([]);
  });

  it("give way to a comment, and overrule a guess", async () => {
    const files = {
      "AGENTS.md": "## Chat\n<!-- modes: full, task -->\n[a]\n## Safety\n[b]",
      "agent.yaml": "gates:\n  AGENTS.md#Chat: [full]\n  AGENTS.md#Safety: [full]",
    };
    expect(await marksByMode(files)).toEqual({ full: "ab", task: "a", minimal: "" });
  });

  it("leave the headings above a part that a mode gets", async () => {
    const settings = "gates:\n  AGENTS.md#Mail: [full]\n  AGENTS.md#Mail > Rules: [full, task]";
    const bot = await openBot({ "AGENTS.md": AGENTS, "agent.yaml": settings });
    expect(await bot.prefixIn("task")).toContain("[b]\n## Mail\n\n### Rules\n[d]");
  });

  it.each(["AGENTS.md#Small talk", "SOUL.md#Mail"])("are a warning if %s is gone", async (key) => {
    const { warnings } = await openBot({ "AGENTS.md": AGENTS, "agent.yaml": `gates:\n  ${key}: [full]` });
    expect(warnings).toMatchObject([{ code: "gate-unmatched", message: expect.stringContaining(key) }]);
  });

  it("are refused by their line for an unknown mode", async () => {
    expect(await faultsIn({ "agents/a/agent.yaml": "gates:\n  AGENTS.md#Mail: [tsak]" }, false)).toEqual([
      expect.stringMatching(/^agents\/a\/agent.yaml:2: /),
    ]);
  });

  it("tell two inline agents apart that differ in nothing else", async () => {
    const bot = await openBot({ "SOUL.md": "Calm." });
    const files = [{ path: "AGENTS.md", content: AGENTS }];
    const task = async (gates) => (await bot.render({ agent: { id: "a", files, gates }, mode: "task" })).prefix;
    expect(await task({})).toContain("[c]");
    expect(await task({ "AGENTS.md#Mail": ["full"] })).not.toContain("[c]");
  });
});

describe("boundaries", () => {
  it.each([
    "Safety",
    "🔒 Security rules",
    "_Boundaries_",
    "Red Lines",
    "External actions",
    "External vs Internal",
    "安全",
  ])("carry the part under %j into minimal", async (title) => {
    const text = `# Me\n[a]\n## ${title}\n[b]\n### Money\n[c]\n## Style\n[d]`;
    expect(await marksByMode({ "AGENTS.md": text })).toEqual({ full: "abcd", task: "abcd", minimal: "bc" });
  });

  it.each(["Type safety", "Thread-safety", "Securities", "External links"])("leave out %j", async (title) => {
    expect((await marksByMode({ "AGENTS.md": `## ${title}\n[a]` })).minimal).toBe("");
  });

  it.each([
    ["Acme Security Scanner", "b"],
    ["Our safety rules", "ab"],
    ["Red lines you must never cross", "ab"],
    ["Production Database Security", "ab"],
    ["Safety rules for Acme Security Scanner", "ab"],
  ])("of a file with the title %j are %j", async (title, marks) => {
    const text = `# ${title}\n## Mail\n[a]\n## Red lines\n[b]`;
    expect((await marksByMode({ "AGENTS.md": text })).minimal).toBe(marks);
  });

  it("are found behind no-break spaces", async () => {
    const text = "## Red lines\n[a]\n## Voice\n<!-- modes: full -->\n[b]".replaceAll(" ", "\u00a0");
    expect(await marksByMode({ "AGENTS.md": text })).toEqual({ full: "ab", task: "a", minimal: "a" });
  });

  it("yield to a gate, and take nothing from the team or private notes", async () => {
    const files = {
      "SOUL.md": "## Boundaries\n[a]",
      "AGENTS.md": "## Security review\n<!-- modes: full, task -->\n[b]",
      "TEAM.md": "## Security\n[c]",
      "USER.md": "## Boundaries\n[d]",
    };
    expect((await marksByMode(files)).minimal).toBe("a");
  });

  it("take in the files that they import", async () => {
    const files = {
      "CLAUDE.md": "@d/main.md",
      "d/main.md": "## Style\n@style.md\n\n## Safety\n@never.md",
      "d/style.md": "[a]",
      "d/never.md": "# Never\n[b]",
    };
    expect(await marksByMode(files)).toEqual({ full: "ab", task: "ab", minimal: "b" });
  });
});
