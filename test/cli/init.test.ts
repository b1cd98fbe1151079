import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import * as fc from "fast-check";
import { describe, expect, it } from "vitest";
import { createAgentFolder } from "../../src/authoring/init/index.ts";
import { findNotices } from "../../src/authoring/init/notices.ts";
import { type Files, openGate, tempFolder } from "../support/catalog.ts";
import { promptgate, section } from "./harness.ts";

const PROMPT = `You are Ada, who answers
billing questions.
Today is 3 March 2027.

## Tone
Be warm, {{ name }}. {% raw %}


## Plan

\`\`\`sh
# not a heading
\`\`\`
## 安全
Never refund twice.
`;

async function initFrom(text: string, id = "a", files: Files = {}) {
  const templates = tempFolder(files);
  const created = createAgentFolder(templates, id, { kind: "prompt", name: "prompt.md", text });
  return { created, gate: await openGate(undefined, { templates }) };
}

describe("promptgate init", () => {
  it("splits a prompt as Windows saves it, points out a date, and ends with the comparison", async () => {
    const cwd = tempFolder({ "prompt.md": `\uFEFF${PROMPT.replaceAll("\n", " \r\n")}` });
    const { stdout, stderr } = await promptgate(["init", "c", "--agent", "ada", "--from", "prompt.md"], { cwd });
    expect(stderr).toBe("");
    expect(stdout).toContain("line 3: Today is 3 March 2027.");
    expect(stdout).toMatch(/^03-tone +\d+ +- +- +-\n04-plan +\d+ +\d+ +- +-\n05-安全 +\d+ +\d+ +\d+ +-$/m);
    expect((await promptgate(["preview", "--templates", "c", "--agent", "ada"], { cwd })).stdout).toBe(PROMPT);
  });

  it("writes a working agent from nothing, and will not overwrite it", async () => {
    const cwd = tempFolder();
    const first = await promptgate(["init", "c", "--agent", "a", "--json"], { cwd });
    expect(JSON.parse(first.stdout)).toMatchObject({
      files: ["agent.yaml", "AGENTS.md", "sections/reports.md"],
      comparison: { warnings: [] },
    });
    const second = await promptgate(["init", "c", "--agent", "a", "--from", "-"], { cwd, input: PROMPT });
    expect(second).toMatchObject({ exitCode: 1, stderr: expect.stringContaining("overwrites nothing") });
    expect(readdirSync(join(cwd, "c/agents/a/sections"))).toEqual(["reports.md"]);
  });

  it("points at a workspace by a path that moves with it", async () => {
    const cwd = tempFolder({ "my: repo/AGENTS.md": "Use tabs." });
    await promptgate(["init", "c", "--agent", "coder", "--from", "my: repo"], { cwd });
    expect(readFileSync(join(cwd, "c/agents/coder/agent.yaml"), "utf8")).toContain('"../../../my: repo"');
    const gate = await openGate(undefined, { templates: join(cwd, "c") });
    expect((await gate.render({ agent: "coder" })).prefix).toContain("Use tabs.");
  });

  it("refuses an id that is a path, and writes nothing", async () => {
    const cwd = tempFolder();
    expect((await promptgate(["init", "c", "--agent", "../x"], { cwd })).exitCode).toBe(2);
    expect(readdirSync(cwd)).toEqual([]);
  });
});

describe("one long prompt", () => {
  it("comes back line for line in full mode, whatever it holds", async () => {
    const line = fc.constantFrom(
      ...[
        "",
        "",
        "Text.",
        "wrapped",
        "  indented",
        "- item",
        "# One",
        "## Two",
        "### ../..",
        "#",
        "## 安全",
        "===",
        "---",
      ],
      ...["```", "~~~", "key: value", "{{ a }} {% if", "<a>", "</a>", "<b>c</b>", "Never pay.", "\u3000中文"],
    );
    const texts = (
      await fc.sample(fc.array(line, { minLength: 1, maxLength: 25, size: "max" }), { seed: 7, numRuns: 150 })
    )
      .map((lines) => lines.join("\n"))
      .filter((text) => text.trim());
    const moved = texts.map((text, index) => {
      const { folder, files } = createAgentFolder(join(tempFolder(), "new"), "a", { kind: "prompt", name: "p", text });
      return files.map((file) => [`agents/a${index}/${file}`, readFileSync(join(folder, file), "utf8")]);
    });
    const gate = await openGate(Object.fromEntries(moved.flat()));
    for (const [index, text] of texts.entries()) {
      expect((await gate.render({ agent: `a${index}` })).prefix).toBe(text.replace(/^\n+|\n+$/g, ""));
    }
  });

  it.each(["assistant", "coder"])("takes nothing from the shipped %s, and raises no warning", async (agent) => {
    const { gate } = await initFrom(PROMPT, agent);
    expect((await gate.render({ agent, mode: "full", runKind: "heartbeat" })).turn).toBe("");
    expect(await gate.render({ agent, audience: "private" })).toEqual({
      prefix: PROMPT.trimEnd(),
      session: "",
      turn: "",
      warnings: [],
    });
    expect(gate.catalog().warnings).toEqual([]);
  });

  it("takes nothing from the shared sections of the catalog that it joins", async () => {
    const { gate } = await initFrom(PROMPT, "a", { "sections/house.md": section("modes: [full]", "House rule.") });
    expect((await gate.render({ agent: "a" })).prefix).toBe(PROMPT.trimEnd());
  });

  it.each([
    ["## USER.md\nsecret-1\n### Family\nsecret-2\n\n## MEMORY.md\nsecret-3"],
    ["## `user.md`\nsecret-1\n## 🧠 MEMORY.md - Notes\nsecret-2\n## memory/2027-01-02.md\nsecret-3"],
    ["## /home/kim/my work/USER.md\n\n# USER.md - About Kim\nsecret-1\n## Family\nsecret-2\n## Work\nsecret-3"],
    ["## C:\\bot\\MEMORY.md\n## People\nsecret-1\n## Places\nsecret-2 secret-3"],
  ])("gives the private files pasted into it to a private audience alone: %j", async (pasted) => {
    const { gate, created } = await initFrom(`You are Ada.\n\n${pasted}\n\n## TOOLS.md\nUse the till.\n`);
    const group = await gate.render({ agent: "a", sessionKey: "agent:a:slack:group:1" });
    expect(group).toMatchObject({ prefix: "You are Ada.\n\n## TOOLS.md\nUse the till.", session: "" });
    const { session } = await gate.render({ agent: "a", audience: "private" });
    expect(session.match(/secret-\d/g)).toEqual(["secret-1", "secret-2", "secret-3"]);
    expect(created.notices[0]).toMatchObject({ kind: "private", line: 3 });
  });

  it("keeps an instruction about a private file", async () => {
    const text = "# AGENTS.md\nYou are Ada.\n## Memory\n### MEMORY.md - When to read it\nOnly with Kim.";
    expect((await (await initFrom(text)).gate.render({ agent: "a" })).prefix).toBe(text);
  });

  it("keeps the built-in plan section beside a heading of that name", async () => {
    const { gate } = await initFrom(PROMPT);
    expect((await gate.render({ agent: "a", plan: true })).prefix).toMatch(/## Plan\n.*# Plan only\n/s);
  });

  it.each([
    [PROMPT, "You are Ada, who answers\nbilling questions."],
    ["---\ntitle: x\n---\n# Ada\n\nYou are Ada.\nMore.", "# Ada\n\nYou are Ada."],
    ["You are Ada\n- a rule", "You are Ada"],
  ])("leaves only its opening in none mode", async (text, opening) => {
    const { gate } = await initFrom(text);
    expect((await gate.render({ agent: "a", mode: "none" })).prefix).toBe(opening);
  });

  it.each([
    [" \n", "prompt.md:1: is empty"],
    ["# a\n".repeat(501), "prompt.md:501: would make more than 500 sections"],
    [`# a${"\n".repeat(102)}# b`, "prompt.md:103: has more than 100 blank lines"],
  ])("is refused where it could not come back, and nothing is written", (text, message) => {
    const folder = tempFolder();
    expect(() => createAgentFolder(folder, "a", { kind: "prompt", name: "prompt.md", text })).toThrow(message);
    expect(readdirSync(folder)).toEqual([]);
  });
});

describe("notices", () => {
  it.each([
    ["Current date: 2027-01-02", "date"],
    ["It is January 2nd, 2027.", "date"],
    ["今天是2027年1月2日", "date"],
    ["The user's name is Kim.", "user"],
    ["You are talking to Kim.", "user"],
    ["用户叫小明", "user"],
    ["- **姓名：** 小明", "user"],
    ["Greet {user_name}.", "placeholder"],
    ["@AGENTS.md", "import"],
    ["Target ES2024 and version 10.2.3.", undefined],
    ["If the user is unsure, ask @support for today's rota.", undefined],
  ])("take %j for %s", (text, kind) => {
    expect(findNotices(`Hello.\n${text}`).map((it) => [it.kind, it.line])).toEqual(kind ? [[kind, 2]] : []);
  });
});
