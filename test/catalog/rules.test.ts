import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { SHIPPED } from "../../src/catalog/layout.ts";
import type { Files } from "../support/catalog.ts";
import { faultsIn, section } from "./harness.ts";

function edited(id: string, from: string | RegExp, to: string) {
  const path = `sections/${id}.md`;
  const text = readFileSync(join(SHIPPED, path), "utf8");
  expect(text).toMatch(from);
  return { [path]: text.replace(from, to) };
}
const withModes = (id: string, modes: string) => edited(id, /^modes: .*/m, `modes: [${modes}]`);
const withGate = (id: string, when: string) => edited(id, /^when: .*/m, `when: { ${when} }`);

it("passes the shipped catalog", async () => {
  expect(await faultsIn({})).toEqual([]);
});

describe("a shipped rule names the file, line and combination of an edit that breaks it", () => {
  it.each<[string, () => Files, RegExp]>([
    [
      "execution bias in chats alone",
      () => withModes("execution-bias", "full"),
      /^sections\/execution-bias.md:3: rule acts-when-it-can: .*mode task/,
    ],
    [
      "execution bias for known tools alone",
      () =>
        withGate(
          "execution-bias",
          "anyTool: [read, search, edit, shell, ask, lsp, web-search, web-fetch, delegate, skill-search, memory]",
        ),
      /^sections\/execution-bias.md:3: rule acts-when-it-can: .*one unknown/,
    ],
    [
      "execution bias blank for one variant",
      () => ({ "models/claude-opus-5-5/execution-bias.md": "" }),
      /^models\/claude-opus-5-5\/execution-bias.md:1: rule acts-when-it-can: .*variant claude-opus-5-5/,
    ],
    [
      "no safety in minimal",
      () => withModes("safety", "full, task"),
      /^sections\/safety.md:3: rule always-safe: .*minimal/,
    ],
    [
      "no safety for a child",
      () => edited("safety", /^keep/m, "when: { child: false }\nkeep"),
      /^sections\/safety.md:3: rule always-safe: .*role /,
    ],
    [
      "one agent's own safety section",
      () => ({ "agents/a/sections/safety.md": section("Be careful.") }),
      /^agents\/a\/sections\/safety.md:2: rule always-safe: .*agent a, mode minimal/,
    ],
    ...["team", "style", "tool-call-style"].map((id): [string, () => Files, RegExp] => [
      `${id} below full`,
      () => withModes(id, "full, task"),
      new RegExp(`^sections/${id}.md:3: rule no-polish-for-machines: .*mode task`),
    ]),
    [
      "delegation for a child",
      () => ({ "sections/delegation.md": section("Hand work off.") }),
      /^sections\/delegation.md:2: rule children-do-not-delegate: .*role /,
    ],
    [
      "editing under plan",
      () => ({ "sections/editing.md": section("Edit with care.") }),
      /^sections\/editing.md:2: rule plans-do-not-edit: .*plan/,
    ],
    ["no plan in none", () => withModes("plan", "full, task, minimal"), /^sections\/plan.md:3: rule plans-do-not-edit/],
    [
      "a title twice",
      () => ({ "sections/x.md": section("X.", "title: safety") }),
      /^sections\/x.md:2: rule titles-stand-once/,
    ],
    [
      "a title again in a variant's body",
      () => ({ "models/gpt/model.md": "One.\n\n# Safety\nTwo." }),
      /^models\/gpt\/model.md:3: rule titles-stand-once: .*variant gpt/,
    ],
    [
      "a tool's name in a built-in section",
      () => ({ "sections/runtime.md": section("One.\nCheck with `bash`.") }),
      /^sections\/runtime.md:5: rule no-absent-tools: `bash`/,
    ],
    [
      "a tool's name in a partial",
      () => ({ "partials/skill-use.md": "One.\nOpen it with read_file." }),
      /^partials\/skill-use.md:2: rule no-absent-tools: read_file/,
    ],
    [
      "a tool's name in a role",
      () => ({ "roles/explorer.md": "---\naccess: read-only\n---\nSearch with `grep`." }),
      /^roles\/explorer.md:4: rule no-absent-tools: `grep`/,
    ],
  ])("%s", async (_, files, expected) => {
    expect(await faultsIn(files())).toEqual([expect.stringMatching(expected)]);
  });
});

it("does not hold users' text to the rules about titles and tools", async () => {
  expect(await faultsIn({ "agents/a/AGENTS.md": "# Safety\n\nUse `bash`.\n\n# Tools\nWebFetch." })).toEqual([]);
});

it("does not hold an agent to a rule about what it left out", async () => {
  const files = {
    "agents/a/agent.yaml": "omit: [safety, execution-bias, policy]",
    "agents/b/agent.yaml": "builtins: false",
    "sections/policy.md": section("Quote the policy."),
    "rules.yaml": "policy: { modes: [full], requireText: [Quote the policy.] }",
  };
  expect(await faultsIn(files)).toEqual([]);
});

describe("a gate is tried, whatever it combines", () => {
  it.each([
    "runKinds: [cron], variants: [claude]",
    "audiences: [shared], anyTool: [lsp], variants: [gpt]",
    "child: true, plan: true, unattended: false",
    "child: true, plan: false, unattended: true",
  ])("in a rule for %s", async (when) => {
    expect(await faultsIn({ "rules.yaml": `a: { when: { ${when} }, requireText: [zzz] }` })).toEqual([
      expect.stringMatching(/^rules.yaml:1: rule a: the text "zzz" is missing/),
    ]);
  });

  it.each(["sections/x.md", "agents/a/sections/x.md"])("in %s", async (path) => {
    const text = section("{{ tool.shell }}", "layer: turn\nwhen: { runKinds: [cron], variants: [gpt] }");
    expect(await faultsIn({ [path]: text })).toEqual([expect.stringMatching(`^${path}:6: .*variant gpt.*cron run`)]);
  });

  it("in a body that branches on the run kind", async () => {
    const text = section(
      "{% if runKind == 'cron' %}{{ tool.shell }}{% endif %}",
      "layer: turn\nwhen: { variants: [gpt] }",
    );
    expect(await faultsIn({ "sections/x.md": text })).toEqual([expect.stringMatching(/variant gpt.*cron run/)]);
  });

  it("with just the tools that it names", async () => {
    const files = {
      "rules.yaml": "a: { modes: [full], when: { allTools: [shell, read] }, require: [x] }",
      "sections/x.md": section("X.", "when: { anyTool: [search, lsp] }"),
    };
    expect(await faultsIn(files)).toEqual([expect.stringMatching(/rule a: .*tools \[read shell\]/)]);
  });

  it("and a rule that no run can meet is a fault", async () => {
    expect(await faultsIn({ "rules.yaml": "a: { when: { plan: true, anyTool: [edit] }, require: [safety] }" })).toEqual(
      [expect.stringMatching(/^rules.yaml:1: rule a: no run can meet/)],
    );
  });
});

describe("an operator's rules", () => {
  it.each<[string, Files, RegExp]>([
    [
      "require a section under a gate",
      {
        "rules.yaml": "deploys:\n  modes: [task]\n  when: { anyTool: [shell] }\n  require: [x]",
        "sections/x.md": section("Deploy.", "when: { allTools: [shell, read] }"),
      },
      /^sections\/x.md:2: rule deploys: .*mode task.*tools \[shell\]/,
    ],
    [
      "require text of one agent",
      {
        "rules.yaml": "\nrefunds: { agents: [a], modes: [full, minimal], requireText: [Refund once] }",
        "agents/a/AGENTS.md": "## Money\nRefund once.",
      },
      /^rules.yaml:2: rule refunds: .*agent a, mode minimal/,
    ],
    [
      "forbid text",
      { "rules.yaml": "tone: { forbidText: [ASAP] }", "sections/x.md": section("One.\n{% if plan %}ASAP{% endif %}") },
      /^sections\/x.md:5: rule tone: .*plan/,
    ],
    [
      "forbid text to an audience",
      {
        "rules.yaml": "quiet: { when: { audiences: [shared] }, forbidText: [Hush] }",
        "sections/x.md": section("Hush", "layer: session"),
      },
      /^sections\/x.md:5: rule quiet: .*shared audience/,
    ],
    [
      "keep the shipped ones",
      { "rules.yaml": "a: { forbidText: [zzz] }", "sections/safety.md": section("S.") },
      /always-safe/,
    ],
    [
      "may not be misspelt",
      { "rules.yaml": "a:\n  forbidText: [zzz]\n  requires: [safety]" },
      /^rules.yaml:3: a.requires/,
    ],
    ["may not say nothing", { "rules.yaml": "a: { modes: [full] }" }, /^rules.yaml:1: a: needs one of/],
    ["may not name no section", { "rules.yaml": "a: { forbid: [stile] }" }, /^rules.yaml:1: .*"stile"/],
    ["may not name no agent", { "rules.yaml": "a: { agents: [codr], require: [safety] }" }, /^rules.yaml:1: .*"codr"/],
    ["may not take away no rule", { "rules.yaml": "allways-safe: null" }, /^rules.yaml:1: allways-safe/],
  ])("%s", async (_, files, expected) => {
    expect(await faultsIn(files)).toEqual([expect.stringMatching(expected)]);
  });

  it.each(["always-safe: null", "always-safe: { modes: [full, task], require: [safety] }"])(
    "lift a shipped one with %j",
    async (rule) => {
      expect(await faultsIn({ "rules.yaml": rule, "sections/safety.md": section("S.") })).toEqual([]);
    },
  );
});
