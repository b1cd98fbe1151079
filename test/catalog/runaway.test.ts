import { describe, expect, it } from "vitest";
import { type Files, openGate, tempFolder, writeFiles } from "../support/catalog.ts";
import { postJson } from "../support/launch.ts";
import { startServer } from "../support/server.ts";
import { eventually, faultsIn, occurrences, section } from "./harness.ts";

const SMALL_HEAP = { NODE_OPTIONS: "--max-old-space-size=512" };
const times = (count: number, body: string) => `{% for i in (1..${count}) %}${body}{% endfor %}`;
/** Sets `s` to `text`, doubled `count` times. */
const doubled = (text: string, count: number) =>
  `{% assign s = "${text}" %}${times(count, "{% assign s = s | append: s %}")}`;
const STEPS = /takes more than 300000 steps/;
/** On a busy machine, time can run out before so many steps are taken. */
const STEPS_OR_TIME = /takes more than 300000 steps|render limit exceeded/;
const TEXT = /\d+ characters of text/;

/** Each partial renders the next one twice. */
const DOUBLING_PARTIALS: Files = Object.fromEntries(
  Array.from({ length: 41 }, (_, n) => [`partials/p${n}.md`, n < 40 ? `{% render "p${n + 1}" %}`.repeat(2) : "x"]),
);

const RUNAWAYS: [name: string, body: string, cause: RegExp][] = [
  ["a long range", times(90_000_000, "x"), STEPS],
  ["a long range that is only assigned", "{% assign all = (1..90000000) %}", STEPS],
  ["a long range in a filter's expression", `{{ "a" | where_exp: "it", "(1..90000000) contains it" }}`, STEPS],
  [
    "nested loops that print nothing",
    `{% assign r = (1..999) %}${"{% for i in r %}".repeat(4)}${"{% endfor %}".repeat(4)}`,
    STEPS_OR_TIME,
  ],
  ["a table", "{% tablerow i in (1..90000000) %}{% endtablerow %}", STEPS],
  ["partials that double", '{% render "p0" %}', STEPS_OR_TIME],
  ["a text that a filter doubles", `${doubled("é€", 40)}{{ s }}`, TEXT],
  [
    "a text that a capture doubles",
    `{% assign s = "€" %}${times(28, "{% capture s %}{{ s }}{{ s }}{% endcapture %}")}{{ s }}`,
    TEXT,
  ],
  ["a text that is replaced by itself", `${doubled("x", 15)}{{ s | replace: "x", s }}`, TEXT],
  ["a long text printed many times", `${doubled("€", 20)}${times(400, "{{ s }}")}`, TEXT],
  ["a short text printed very many times", times(50_000, "x".repeat(200)), TEXT],
  [
    "a long text split into letters",
    `${doubled("€", 10)}{{ s | replace: "€", s | replace: "€", "€€€€€€€€€€€€€€" | split: "" }}`,
    TEXT,
  ],
  [
    "a slow test of many items",
    `${doubled("x", 22)}{{ (1..100000) | where_exp: "i", "s contains 'xy'" }}`,
    /render limit/,
  ],
  ["a list that doubles", `{% assign a = (1..2) %}${times(40, "{% assign a = a | concat: a %}")}`, TEXT],
  ["a list that holds itself", `{% assign a = (1..2) %}${times(40, "{% assign a = a | push: a %}")}{{ a }}`, TEXT],
  [
    "a list of one long text",
    `${doubled("€", 20)}{% assign a = (1..2) %}${times(400, "{% assign a = a | push: s %}")}{{ a }}`,
    TEXT,
  ],
];

describe("under a 512 MB heap", () => {
  it("each runaway edit is refused, while the service answers", async () => {
    const folder = tempFolder({ ...DOUBLING_PARTIALS, "sections/x.md": section("Sound.") });
    const { url } = await startServer(["--templates", folder], SMALL_HEAP);
    /** Every look at the catalog comes with a build, which must give the last good text. */
    async function lastError() {
      expect(await (await postJson(`${url}/build`, { agent: "coder" })).text()).toContain("Sound.");
      return (await (await fetch(`${url}/catalog`)).json()).lastError ?? "";
    }
    for (const [index, [name, body, cause]] of RUNAWAYS.entries()) {
      // Each is on another line, so that no refusal passes for the next one's.
      writeFiles(folder, { "sections/x.md": section("\n".repeat(index) + body) });
      const place = body.includes("render") ? "partials/p" : `sections/x.md:${4 + index}: `;
      await eventually(lastError).toContain(place);
      expect(await lastError(), name).toMatch(cause);
    }
    writeFiles(folder, { "sections/x.md": section("Sound. Again.") });
    await eventually(lastError).toBe("");
  });

  it("a request that makes a template run away is refused, and the next is built", async () => {
    const body = "{% for i in (1..context.vars.count) %}{{ context.notes }}{% endfor %}";
    const folder = tempFolder({ "sections/x.md": section(body, "layer: turn") });
    const { url } = await startServer(["--templates", folder], SMALL_HEAP);
    const build = async (count: number, notes: string) =>
      (await postJson(`${url}/build`, { agent: "coder", context: { vars: { count }, notes } })).json();
    for (const [count, notes, cause] of [
      [90_000_000, "x", STEPS],
      [400, "€".repeat(600_000), TEXT],
      [50_000, "x".repeat(500), TEXT],
    ] as const) {
      const { code, message } = await build(count, notes);
      expect(code).toBe("render-failed");
      expect(message).toContain("sections/x.md:5: ");
      expect(message).toMatch(cause);
    }
    expect((await build(3, "ab")).prompt.turn).toContain("ababab");
  });
});

it("refuses a runaway in an agent's own section at start-up, with its line", async () => {
  expect(await faultsIn({ "agents/a/sections/x.md": section(`One.\n${times(400_000, "")}`) })).toEqual([
    expect.stringMatching(/^agents\/a\/sections\/x.md:5: takes more than/),
  ]);
});

it("lets the largest files and requests through, filters and all", async () => {
  const large = (word: string) => `${word} `.repeat(800_000);
  const gate = await openGate({
    "agents/bot/SOUL.md": large("soul"),
    "agents/bot/AGENTS.md": large("work"),
    "agents/bot/TOOLS.md": large("tool"),
    "sections/x.md": section(
      '{{ context.memory | strip | upcase | replace: "NOTE", "seen" | split: " " | join: "," }} {{ context.skills | where: "name", "s7" | map: "location" | append: "!" }}',
      "layer: session",
    ),
  });
  const skills = Array.from({ length: 2000 }, (_, n) => ({ name: `s${n}`, description: "Helps.", location: `s/${n}` }));
  const context = { skills, memory: "note ".repeat(350_000) };
  const { prefix, session } = await gate.render({ agent: "bot", audience: "private", tools: ["read"], context });
  expect(session).toContain(" s/7!");
  expect(prefix.length).toBeGreaterThan(12_000_000);
  expect([occurrences(session, "Helps."), occurrences(session, "seen")]).toEqual([2000, 350_000]);
});
