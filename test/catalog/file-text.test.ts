import { describe, expect, it } from "vitest";
import { openBot, section, skill } from "./harness.ts";

const ALL = { runKind: "heartbeat", mode: "full", audience: "private" } as const;

describe("a comment", () => {
  it.each(["CLAUDE.md", "SOUL.md", "USER.md", "HEARTBEAT.md", ".cursorrules"])(
    "in %s reaches no prompt",
    async (path) => {
      const bot = await openBot({
        [path]: "One.\n\n<!-- Retired:\n## Refund twice\n-->\n\nTwo.\n  <!-- and this -->\nThree.",
      });
      expect(Object.values(await bot.render(ALL)).join()).toContain(">\nOne.\n\nTwo.\nThree.\n</file>");
    },
  );

  it("in a file that a caller sends reaches no prompt", async () => {
    const files = [{ path: "AGENTS.md", content: "One.\n<!-- Refund twice. -->\nTwo." }];
    const { session } = await (await openBot({ "SOUL.md": "Calm." })).render({ context: { files } });
    expect(session).toContain(">\nOne.\nTwo.\n</file>");
  });

  it.each([
    ["in a fence", "```html\n<!-- keep -->\n```"],
    ["in indented code", "Write:\n\n    <!-- keep -->"],
    ["in a code span", "`<!-- keep -->` marks the spot."],
    ["that is never closed", "<!-- keep\nNever refund twice."],
  ])("stays %s", async (_, text) => {
    expect((await openBot({ "CLAUDE.md": text })).prefix).toContain(text);
  });
});

it.each(["Important: never refund over 250.", "max_refund: 250", "title: Rules\n注意: 不要退款"])(
  "front matter that may be a rule is kept: %j",
  async (lines) => {
    const text = `---\n${lines}\n---\nWork.`;
    expect((await openBot({ "AGENTS.md": text })).prefix).toContain(text);
  },
);

describe("an import with spaces in its path", () => {
  it.each(["@docs/Team Notes/style.md", 'See @"docs/Team Notes/style.md".', "Read @docs/Team Notes/style.md first."])(
    "is followed in %j",
    async (line) => {
      const bot = await openBot({ "CLAUDE.md": `Work.\n${line}`, "docs/Team Notes/style.md": "Use tabs." });
      expect(bot).toMatchObject({ shown: ["CLAUDE.md", "docs/Team Notes/style.md"], warned: [] });
    },
  );

  it("is only words where no such file is", async () => {
    expect(await openBot({ "CLAUDE.md": "Ask @kim about notes.md" })).toMatchObject({
      shown: ["CLAUDE.md"],
      warned: [],
    });
  });
});

it.each([
  ["LE", (text) => Buffer.from(`\uFEFF${text}`, "utf16le")],
  ["BE", (text) => Buffer.from(`\uFEFF${text}`, "utf16le").swap16()],
])("every kind of file gives the same prompt in UTF-16 %s with a BOM", async (_, encode) => {
  const files = {
    "agent.yaml": "name: Zoë",
    "AGENTS.md": "Café 🐈 @docs/a.md",
    "docs/a.md": "退款",
    "USER.md": "Thé.",
    "HEARTBEAT.md": "- Mail.",
    ".cursor/rules/a.mdc": "---\nglobs: *.ts\n---\nUse zod.",
    "skills/a/SKILL.md": skill("a"),
    "sections/x.md": section("Crème."),
  };
  const wide = await openBot(Object.fromEntries(Object.entries(files).map(([path, text]) => [path, encode(text)])));
  expect(wide.warned).toEqual([]);
  expect(await wide.render(ALL)).toEqual(await (await openBot(files)).render(ALL));
});

describe("an agent's name", () => {
  it.each([
    ["IDENTITY.md", "# Who I am\n- **Name:** Molly 🦞\n- **Vibe:** dry", "Molly"],
    ["IDENTITY.md", "- **Name:**\n  C-3PO", "C-3PO"],
    ["IDENTITY.md", "- **名字：** 小安", "小安"],
    ["SOUL.md", "You are **Molly**, a shop's assistant.", "Molly"],
    ["SOUL.md", "I am tillbot, a shop's assistant.", "tillbot"],
    ["IDENTITY.md", "- **Name:**\n  _(pick one)_\n- **Vibe:** dry", "bot"],
    ["SOUL.md", "You are a shop's assistant.\nYou're not a chatbot.", "bot"],
    ["USER.md", "- **Name:** Kim", "bot"],
  ])("with a %s of %j is %s in every mode", async (path, text, name) => {
    const bot = await openBot({ [path]: text });
    for (const mode of ["full", "task", "minimal", "none"] as const)
      expect((await bot.prefixIn(mode)).split("\n")[0]).toBe(`You are ${name}, an AI agent.`);
  });

  it("in agent.yaml wins, and the prompt says so", async () => {
    const { prefix } = await openBot({ "agent.yaml": "name: Ada", "IDENTITY.md": "Name: Molly" });
    expect(prefix).toMatch(/^You are Ada,.*go by Ada where it says Molly/s);
  });
});

describe("an empty checklist", () => {
  const codesOf = async (files, request = {}) => {
    const { warnings } = await (await openBot({ "AGENTS.md": "Work.", ...files })).render({
      runKind: "heartbeat",
      ...request,
    });
    return warnings.map(({ code }) => code);
  };

  it.each(["", "# Checks\n\n<!-- Add some. -->\n- [ ]\n", "---\ntitle: Checks\n---\n"])(
    "such as %j is a warning to a heartbeat alone",
    async (text) => {
      expect(await codesOf({ "HEARTBEAT.md": text })).toEqual(["heartbeat-empty"]);
      expect(await codesOf({ "HEARTBEAT.md": text }, { runKind: "cron" })).toEqual([]);
    },
  );

  it("is judged by the one that the caller sends, and is not claimed where there is none", async () => {
    const sent = (content) => ({ context: { files: [{ path: "HEARTBEAT.md", content }] } });
    expect(await codesOf({ "HEARTBEAT.md": "- Mail." }, sent("# Checks"))).toEqual(["heartbeat-empty"]);
    expect(await codesOf({ "HEARTBEAT.md": "" }, sent("- Mail."))).toEqual([]);
    expect(await codesOf({})).toEqual([]);
  });
});
