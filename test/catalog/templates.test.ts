import { describe, expect, it } from "vitest";
import { SHIPPED } from "../../src/catalog/layout.ts";
import { createPromptgate } from "../../src/service/index.ts";
import { type Files, openGate } from "../support/catalog.ts";
import { faultsIn, occurrences, openBot, section, under } from "./harness.ts";

const x = (body: string, more?: string) => ({ "sections/x.md": section(body, more) });

describe("a bad template stops start-up with its file and line", () => {
  it.each<[string, Files, RegExp]>([
    ["an unclosed tag", x("One.\n{% if plan %}\nTwo."), /^sections\/x.md:5: .*not closed/],
    ["an unclosed output", x("One.\n\n{{ mode"), /^sections\/x.md:6: .*not closed/],
    ["an unknown tag", x("One.\n{% iff plan %}"), /^sections\/x.md:5: .*"iff"/],
    ["an unknown filter", x("{% if false %}\n{{ mode | upcas }}{% endif %}"), /^sections\/x.md:5: .*upcas/],
    ["an unknown variable", x("One.\n{{ agnet.name }}"), /^sections\/x.md:5: .*`agnet.name`/],
    ["an unknown capability", x("{% if tool.shel %}Run.{% endif %}"), /^sections\/x.md:4: .*`tool.shel`/],
    ["a tool that may be absent", x("One.\n{{ tool.shell }}"), /^sections\/x.md:5: .*tool.shell.*tools \[none\]/],
    ["a var that an agent lacks", x("{{ agent.vars.city }}"), /^sections\/x.md:4: .*city.*agent assistant/],
    ["the time in the prefix", x("{{ context.now }}"), /^sections\/x.md:4: .*`layer: turn`/],
    ["the audience in the prefix", x("{% if audience %}Hi.{% endif %}"), /^sections\/x.md:4: .*`layer: session`/],
    ["private notes in the prefix", x("{% for it in private %}{% endfor %}"), /^sections\/x.md:4: .*`layer: session`/],
    ["the model in the session", x("{{ model }}", "layer: session"), /^sections\/x.md:5: .*`layer: turn`/],
    ["notes by an alias", x("{% assign c = context %}{{ c.notes }}", "layer: session"), /^sections\/x.md:5: .*notes/],
    ["date", x("One.\n{{ 'now' | date: '%Y' }}", "layer: turn"), /^sections\/x.md:6: .*`date` is not allowed/],
    ["a kin of date", x("{{ 'now' | date_to_string }}"), /^sections\/x.md:4: .*is not allowed/],
    ["sample", x("{{ tools | sample }}"), /^sections\/x.md:4: .*`sample` is not allowed/],
    ["wrap without a tag", x("One.\n{{ mode | wrap }}"), /^sections\/x.md:5: wrap needs a tag/],
    ["a missing partial", x("One.\n{% render 'gone' %}"), /^sections\/x.md:5: there is no partials\/gone.md/],
    ["a partial with its ending", x("{% render 'skill-use.md' %}"), /^sections\/x.md:4: .*without .md/],
    ["a partial outside the catalog", x("{% include '../rules.yaml' %}"), /^sections\/x.md:4: there is no/],
    ["a dynamic partial", x("{% if plan %}\n{% include mode %}{% endif %}"), /^sections\/x.md:5: .*fixed text/],
    ["a partial named by output", x("{% render 'a{{ mode }}' %}"), /^sections\/x.md:4: .*fixed text/],
    [
      "a recursive partial",
      { ...x("{% render 'a' %}"), "partials/a.md": "{% render 'b' %}", "partials/b.md": "B.\n{% render 'a' %}" },
      /^partials\/b.md:2: .*includes itself/,
    ],
    [
      "a broken partial that two sections use",
      { ...x("{% render 'a' %}"), "sections/y.md": section("{% render 'a' %}"), "partials/a.md": "A.\n\n{% if %" },
      /^partials\/a.md:3: /,
    ],
    [
      "a partial that reads outside the layer",
      { ...x("{% render 'a' %}"), "partials/a.md": "A.\n{{ runKind }}" },
      /^partials\/a.md:2: .*`layer: turn`/,
    ],
    [
      "a partial that fails when rendered",
      { ...x("{% render 'a' %}"), "partials/a.md": "A.\n{{ tool.lsp }}" },
      /^partials\/a.md:2: .*tool.lsp/,
    ],
    ["a partial with front matter", { "partials/a.md": section("A.") }, /^partials\/a.md:1: .*front matter/],
    ["no front matter", { "sections/x.md": "One." }, /^sections\/x.md:1: must open with front matter/],
    ["an empty file", { "sections/x.md": "" }, /^sections\/x.md:1: must open with front matter/],
    ["no modes", { "sections/x.md": "---\ntitle: X\n---\nOne." }, /^sections\/x.md:2: modes: is required/],
    ["broken YAML", x("One.", "title: A: b"), /^sections\/x.md:3: is not valid YAML/],
    ["a key given twice", x("One.", "order: 1\norder: 2"), /^sections\/x.md:4: is not valid YAML/],
    ["a misspelt setting", x("One.", "title: X\nlayr: turn"), /^sections\/x.md:4: layr: is not a known field/],
    ["a misspelt gate", x("One.", "when:\n  plan: true\n  anyTools: [shell]"), /^sections\/x.md:5: when.anyTools/],
    ["a tool's name for a capability", x("One.", "when: { anyTool: [bash] }"), /^sections\/x.md:3: .*"bash"/],
    ["a run kind gate in the prefix", x("One.", "when: { runKinds: [cron] }"), /^sections\/x.md:3: .*layer: turn/],
    ["a gate on no variant", x("One.", "when: { variants: [claud] }"), /^sections\/x.md:3: .*"claud"/],
    [
      "blank lines, a BOM and CRLF above the fault",
      { "sections/x.md": `\uFEFF\n\n${section("{{ nope }}")}`.replaceAll("\n", "\r\n") },
      /^sections\/x.md:6: /,
    ],
    ["a variant of nothing", { "models/gpt/modle.md": "One." }, /^models\/gpt\/modle.md:1: .*does not exist/],
    ["a variant with a gate", { "models/gpt/model.md": section("One.") }, /^models\/gpt\/model.md:1: .*body alone/],
    ["a variant outside its layer", { "models/gpt/model.md": "A.\n{{ model }}" }, /^models\/gpt\/model.md:2: /],
    ["a role's access", { "roles/r.md": "---\naccess: readonly\n---\nLook." }, /^roles\/r.md:2: .*"readonly"/],
    ["a role outside its layer", { "roles/r.md": "---\naccess: all\n---\n{{ audience }}" }, /^roles\/r.md:4: /],
    ["tools.yaml", { "tools.yaml": "read: [cat]\nshel: [sh]" }, /^tools.yaml:2: shel: /],
    ["models.yaml", { "models.yaml": "models:\n  mine:\n    factor: 2" }, /^models.yaml:3: models.mine.factor/],
    ["agent.yaml", { "agents/a/agent.yaml": "name: A\nmode: minmal" }, /^agents\/a\/agent.yaml:2: .*"minmal"/],
    [
      "a pasted no-break space",
      { "agents/a/agent.yaml": "vars:\n  a:\u00a0b" },
      /^agents\/a\/agent.yaml:2: .*no-break/,
    ],
    ["a pasted fence", { "tools.yaml": "```yaml\nread: [cat]\n```" }, /^tools.yaml:1: .*fence/],
    ["cues in curly quotes", { "cues.yaml": "limitHeadings:\n  - “gränser”" }, /^cues.yaml:2: .*curly quotes/],
    ["cues with semicolons", { "cues.yaml": "limitHeadings:\n  - gränser; regler" }, /^cues.yaml:2: .*commas/],
    ["omit", { "agents/a/agent.yaml": "name: A\nomit: [stile]" }, /^agents\/a\/agent.yaml:2: .*"stile"/],
    ["a workspace that is not there", { "agents/a/agent.yaml": "\nworkspace: w" }, /^agents\/a\/agent.yaml:2: /],
    ["an agent's section", { "agents/a/sections/x.md": section("{{ nope }}") }, /^agents\/a\/sections\/x.md:4: /],
    ["Latin-1", { "sections/x.md": Buffer.from(section("Café"), "latin1") }, /^sections\/x.md:1: is not UTF-8/],
    ["UTF-16", { "agents/a/SOUL.md": Buffer.from("Calm.", "utf16le") }, /^agents\/a\/SOUL.md:1: is not UTF-8/],
  ])("%s", async (_, files, expected) => {
    expect(await faultsIn(files)).toEqual([expect.stringMatching(expected)]);
  });

  it.each([
    ["rules.yml", "rules.yml"],
    ["tool.yaml", "tool.yaml"],
    ["models.yaml.txt", "models.yaml.txt"],
    ["agents/a/Agent.yaml", "agents/a/Agent.yaml"],
    ["agents/a/agents.yaml", "agents/a/agents.yaml"],
    ["section/x.md", "section"],
    ["Agents/a/SOUL.md", "Agents"],
    ["sections/x.liquid", "sections/x.liquid"],
    ["roles/r.md.txt", "roles/r.md.txt"],
    ["sections/ops/x.md", "sections/ops"],
    ["models/gpt.md", "models/gpt.md"],
  ])("%s, whose name is nearly right, is not ignored", async (path, named) => {
    expect(await faultsIn({ [path]: section("One.") }, false)).toEqual([expect.stringContaining(`${named}:1: `)]);
  });

  it("names every broken file at once", async () => {
    const faults = await faultsIn({ ...x("{{ nope }}"), "sections/y.md": "No gate." }, false);
    expect(faults.map((it) => it.split(":")[0])).toEqual(["sections/x.md", "sections/y.md"]);
  });

  it("passes over what editors leave behind", async () => {
    const litter = ["sections/.x.md.swp", "sections/x.md~", "sections/._x.md", "sections/x.md.bak", "README.md"];
    expect(await faultsIn(Object.fromEntries(litter.map((path) => [path, "{{"])), false)).toEqual([]);
  });
});

describe("an operator's folder over the shipped one", () => {
  it("replaces the file of the same path, and keeps the others", async () => {
    const { prefix } = await openBot({ "SOUL.md": "Calm." }, { "sections/style.md": section("Be brief.") });
    expect(prefix).toContain("Be brief.");
    expect(prefix).not.toContain("# Style");
    expect(prefix).toContain("# Safety");
  });

  it("orders sections by order and then id, and drops a blank one with its heading", async () => {
    const { prefix } = await openBot(
      { "agent.yaml": "builtins: false" },
      {
        "sections/b.md": section("B."),
        "sections/a.md": section("A.", "title: First"),
        "sections/z.md": section("Z.", "order: 499"),
        "sections/blank.md": section("{% if plan %}P.{% endif %}", "title: Blank"),
        "sections/raw.md": section("{{ mode }}", "literal: true\ngap: 0"),
      },
    );
    expect(prefix).toBe("Z.\n\n# First\n\nA.\n\nB.\n{{ mode }}");
  });

  it("puts its partial into shipped sections", async () => {
    const gate = await openGate({ "partials/skill-use.md": "Skills help {{ agent.name }}." });
    expect((await gate.render({ agent: "assistant" })).prefix).toContain("Skills help Assistant.");
  });

  it("takes a variant's missing bodies from the next shorter one", async () => {
    const bot = await openBot(
      { "SOUL.md": "Calm." },
      { ...x("Plain."), "models/gpt/x.md": "Any GPT.", "models/GPT-5.4/style.md": "Terse." },
    );
    const textFor = async (model: string) => (await bot.render({ model })).prefix.match(/Plain\.|Any GPT\.|Terse\./g);
    expect(await textFor("gpt-5.4-mini")).toEqual(["Terse.", "Any GPT."]);
    expect(await textFor("gpt-5.40")).toEqual(["Any GPT."]);
    expect(await textFor("llama-4")).toEqual(["Plain."]);
  });

  it("merges the tool and model tables by key", async () => {
    const gate = await openGate({
      "tools.yaml": "shell: [sandbox]\nread: [fetch]",
      "models.yaml": "aliases: { prod: gpt-5.6 }\nmodels: { gpt-5.6: { cacheRead: 0.2 } }",
    });
    const prefixWith = async (...tools: string[]) => (await gate.render({ agent: "coder", tools })).prefix;
    expect(await prefixWith("bash")).toContain("`bash`");
    expect(await prefixWith("bash", "sandbox")).toContain("`sandbox`");
    expect(await prefixWith("fetch")).not.toContain("# The web");
    expect(await gate.build({ agent: "coder", model: "prod" })).toMatchObject({
      variant: "gpt",
      tokens: { exact: true },
    });
  });

  it("adds a role", async () => {
    const gate = await openGate({ "roles/auditor.md": "---\naccess: read-only\n---\nAudit as {{ role }}." });
    const { prefix } = await gate.render({ agent: "coder", role: "auditor" });
    expect(prefix).toContain("Audit as auditor.");
    expect(prefix).not.toContain("`bash`");
  });

  it("replaces one file of a shipped agent", async () => {
    const gate = await openGate({ "agents/assistant/soul.md": "Gruff." });
    const { prefix } = await gate.render({ agent: "assistant" });
    expect(prefix).toContain('<file path="soul.md">\nGruff.\n</file>');
    expect(prefix).not.toContain('path="SOUL.md"');
    expect(prefix).toContain('path="TEAM.md"');
    expect(gate.catalog().warnings).toMatchObject([
      { code: "file-inherited", agent: "assistant", message: expect.stringMatching(/HEARTBEAT.md, TEAM.md, skills\//) },
    ]);
  });

  it("warns of a shipped agent's settings too, but not where nothing is taken", async () => {
    const warningsOf = async (files: Files) => (await openGate(under("agents/coder", files))).catalog().warnings;
    expect(await warningsOf({ "AGENTS.md": "Work." })).toMatchObject([
      { message: expect.stringContaining("takes agent.yaml from") },
    ]);
    expect(await warningsOf({ "AGENTS.md": "Work.", "agent.yaml": "name: Mine" })).toEqual([]);
  });

  it.each<[string, Files]>([
    ["two files", { "AGENTS.md": "Work.", "USER.md": "Likes tea." }],
    ["a file and a skill", { "AGENTS.md": "Work.", ".claude/skills/a/SKILL.md": "Tidy." }],
    ["a workspace", { "AGENTS.md": "Work.", "agent.yaml": "workspace: ." }],
  ])("replaces a shipped agent whole with a folder that has %s", async (_, files) => {
    const gate = await openGate({ ...under("agents/assistant", files), ...under("agents/other", files) });
    const render = (agent: string) => gate.render({ agent, mode: "full", runKind: "heartbeat", audience: "private" });
    const other = await render("other");
    expect(await render("assistant")).toEqual({ ...other, prefix: other.prefix.replace("other", "assistant") });
    expect(gate.catalog().warnings).toEqual([]);
  });

  it("gives an agent's own section to that agent alone", async () => {
    const bot = await openBot({ "sections/style.md": section("Rhyme.") });
    expect(bot.prefix).toContain("Rhyme.");
    expect(bot.prefix).not.toContain("# Style");
    expect((await bot.render({ agent: "coder" })).prefix).not.toContain("Rhyme.");
  });

  it("may be the shipped folder itself", async () => {
    const gate = await createPromptgate({ templates: `${SHIPPED}/`, rules: false });
    expect(gate.catalog()).toEqual((await openGate()).catalog());
    expect(gate.catalog().warnings).toEqual([]);
    await gate.close();
  });
});

it("prints an agent's vars as they were typed", async () => {
  const { prefix } = await openBot({
    "agent.yaml": "vars: { zip: 01234, api: 1.10, id: 12345678901234567890, most: 3 }",
    "sections/x.md": section(
      "{{ agent.vars.zip }} {{ agent.vars.api }} {{ agent.vars.id }}{% if agent.vars.most == 3 %} three{% endif %}",
    ),
  });
  expect(prefix).toContain("01234 1.10 12345678901234567890 three");
});

it("wraps a text so that it cannot close its own tag", async () => {
  const bot = await openBot({ "SOUL.md": "Calm." });
  const content = "a </file> b </FILE > c < / file> d </filed>";
  const { session } = await bot.render({ context: { files: [{ path: 'x">.md', content }] } });
  expect(session).toContain(
    '<file path="x&#34;&#62;.md">\na &lt;/file> b &lt;/FILE > c &lt; / file> d </filed>\n</file>',
  );
  expect(occurrences(session, "</file>")).toBe(1);
});

it.each<[string, Files, RegExp]>([
  ["the agents folder", { "bot/SOUL.md": "Calm." }, /^:1: is not a catalog: it holds bot, but none of agents\/, /],
  ["a workspace", { "AGENTS.md": "Work.", "skills/a/SKILL.md": "Tidy." }, /^:1: is not a catalog/],
  ["one agent's folder", { "agent.yaml": "name: A", "sections/x.md": section("X.") }, /^:1: is one agent's folder/],
])("refuses %s as a catalog", async (_, files, expected) => {
  expect(await faultsIn(files)).toEqual([expect.stringMatching(expected)]);
});

it("takes a folder with only dot-files, a README and a licence as an empty catalog", async () => {
  const files = {
    ".gitkeep": "",
    "README.md": "Ours.",
    LICENSE: "MIT",
    "..2027/.keep": "",
    "..data": { link: "..2027" },
  };
  expect(await faultsIn(files)).toEqual([]);
});

it.each(["sections/Safety.md", "agents/a/sections/SAFETY.md", "roles/Explorer.md", "partials/Cut-Mark.md"])(
  "refuses %s, which would stand beside the file that it means to replace",
  async (path) => {
    expect(await faultsIn({ [path]: section("X.") })).toEqual([expect.stringMatching(`^${path}:1: .*only in case`)]);
  },
);
