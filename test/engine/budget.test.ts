import { describe, expect, it } from "vitest";
import { openGate } from "../support/catalog.ts";
import {
  codesOf,
  EVERY_TOOL,
  filesOf,
  includedIds,
  numberedLines,
  numberedSkills,
  trueTokens,
} from "../support/prompts.ts";

const MARK = "[The rest is cut for length.]";
const model = "gpt-5";
const section = (id, keep, order) => ({ id, keep, order, modes: ["full"], text: `${id} `.repeat(10) });

/** The replies from the whole text down, each with a budget one token below the last one's count. */
async function squeeze(gate, request, layer) {
  const replies = [await gate.preview({ model, ...request })];
  for (let budget = replies[0].tokens[layer] - 1; budget > 0; budget = replies.at(-1).tokens[layer] - 1) {
    const reply = await gate.preview({ model, ...request, budget: { [layer]: budget } }).catch((error) => error);
    if (reply instanceof Error) return { replies, refusal: reply };
    expect(trueTokens(reply.prompt[layer])).toBeLessThanOrEqual(budget);
    replies.push(reply);
  }
  return { replies };
}

/** What the warnings name, in the order in which each first appears. */
const cutsIn = (replies) => [
  ...new Set(
    replies.flatMap(({ warnings }) =>
      warnings.map(
        ({ code, file, message }) =>
          file ?? (code === "budget-skills-cut" ? "skill list" : /(\S+)\.$/.exec(message)[1]),
      ),
    ),
  ),
];

describe("a budget", () => {
  it("cuts nothing unless it is set and passed", async () => {
    const gate = await openGate();
    const request = { agent: "assistant", model, context: { memory: numberedLines("Old", 3000), notes: "Hurry." } };
    const whole = await gate.build(request);
    expect(whole.prompt.session).toContain("Old rule 2999");
    const { prefix, session, turn } = whole.tokens;
    const exact = await gate.build({ ...request, budget: { prefix, session, turn } });
    expect([exact.prompt, exact.warnings]).toEqual([whole.prompt, []]);
  });

  it("takes polish, then files and skills, then normal sections from the last, and then refuses", async () => {
    const gate = await openGate();
    const agent = {
      id: "a",
      omit: ["model", "style", "safety", "runtime"],
      files: filesOf({ "AGENTS.md": numberedLines("Root", 12) }),
      skills: numberedSkills(4),
      sections: [
        section("early", "normal", 15),
        section("late", "normal", 900),
        section("shine", "polish", 16),
        section("vital", "essential", 999),
      ],
    };
    const { replies, refusal } = await squeeze(gate, { agent }, "prefix");
    expect(cutsIn(replies)).toEqual(["shine", "AGENTS.md", "skill list", "late", "instructions", "skills", "early"]);
    const last = replies.at(-1).sections;
    expect(last.filter(({ included }) => included).map(({ id }) => id)).toEqual(["identity", "vital"]);
    expect(last.filter(({ reason }) => reason === "budget")).toHaveLength(5);
    expect(refusal).toMatchObject({ status: 422, code: "over-budget", issues: [{ path: "budget.prefix" }] });
  });

  it.each([
    ["task", ["identity", "role", "safety", "execution-bias", "plan", "unattended"]],
    ["minimal", ["identity", "role", "safety", "boundaries", "plan", "unattended"]],
  ])("keeps the essential sections of %s to the end", async (mode, essential) => {
    const gate = await openGate();
    const agent = { id: "a", files: filesOf({ "AGENTS.md": "# Red lines\n\nSpend nothing." }) };
    const request = { agent, mode, tools: EVERY_TOOL, role: "general", plan: true, unattended: true };
    const { replies, refusal } = await squeeze(gate, request, "prefix");
    expect(await includedIds(gate, { ...request, budget: { prefix: replies.at(-1).tokens.prefix } })).toEqual(
      essential,
    );
    expect(refusal.code).toBe("over-budget");
  });

  it("cuts the notes of a turn, and never the heartbeat", async () => {
    const gate = await openGate();
    const request = {
      agent: "assistant",
      runKind: "heartbeat",
      context: { now: "Monday", notes: numberedLines("Note", 4) },
    };
    const { replies, refusal } = await squeeze(gate, request, "turn");
    expect(cutsIn(replies)).toEqual(["context.notes", "notes", "now"]);
    expect(replies.at(-1).prompt.turn).toContain("HEARTBEAT_OK");
    expect(refusal.issues[0].path).toBe("budget.turn");
  });

  it("is named as the cause when it leaves no prefix at all", async () => {
    const gate = await openGate();
    const agent = { id: "a", builtins: false, sections: [section("only", "normal", 1)] };
    await expect(gate.build({ agent, budget: { prefix: 3 } })).rejects.toMatchObject({ code: "over-budget" });
  });

  it("applies to its own layer alone", async () => {
    const gate = await openGate();
    const request = {
      agent: "assistant",
      context: { memory: numberedLines("Old", 99), notes: numberedLines("New", 99) },
    };
    const whole = await gate.build(request);
    for (const layer of ["prefix", "session", "turn"]) {
      const { prompt, tokens } = await gate.build({ ...request, budget: { [layer]: 400 } });
      expect(prompt).toEqual({ ...whole.prompt, [layer]: expect.not.stringContaining(whole.prompt[layer]) });
      expect(tokens[layer]).toBeLessThanOrEqual(400);
    }
  });

  it("is the agent's for each layer that the request leaves unset", async () => {
    const gate = await openGate();
    const agent = { id: "a", budget: { session: 50, turn: 50 } };
    const context = { memory: numberedLines("Old", 99), notes: numberedLines("New", 99) };
    const { tokens } = await gate.build({ agent, context, budget: { turn: 200 } });
    expect(tokens.session).toBeLessThanOrEqual(50);
    expect(tokens.turn).toBeGreaterThan(190);
  });

  it("holds where the count is an estimate, and cuts alike with cold and warm memos", async () => {
    const sentence = "เช้านี้เรือข้ามฟากจะออกช้ากว่ากำหนดเพราะมีหมอกลงจัด กรุณารอที่ท่าเรือ";
    const thai = Array.from({ length: 400 }, (_, at) => sentence + at).join("\n\n");
    const files = filesOf({ "AGENTS.md": thai, "a/AGENTS.md": numberedLines("Nested", 1000) });
    const request = { agent: "coder", model, context: { files }, budget: { session: 19_000 } };
    const cold = await (await openGate()).build(request);
    expect([cold.tokens.exact, codesOf(cold)]).toEqual([false, ["budget-file-cut"]]);
    expect(trueTokens(cold.prompt.session)).toSatisfy((count) => count > 16_000 && count <= 19_000);

    const warm = await openGate();
    for (const session of [null, 500, 18_000]) await warm.build({ ...request, budget: { session } });
    expect((await warm.build(request)).prompt).toEqual(cold.prompt);
  });

  it("is in the model's own tokens, even for two models of one variant", async () => {
    const gate = await openGate();
    const request = { agent: "coder", context: { memory: numberedLines("Old", 999) }, budget: { session: 1400 } };
    for (const [id, factor] of Object.entries({ "claude-haiku-4-5": 1.05, "claude-opus-4-7": 1.4 })) {
      const { prompt, variant } = await gate.build({ ...request, model: id });
      expect(variant).toBe("claude");
      expect(Math.round(trueTokens(prompt.session) * factor)).toSatisfy((count) => count > 1390 && count <= 1400);
    }
  });
});

describe("files under a budget", () => {
  it.each([
    [["AGENTS.md", "a/AGENTS.md", "a/b/AGENTS.md"]],
    [["/srv/AGENTS.md", "/srv/app/AGENTS.md", "/srv/app/api/AGENTS.md"]],
    [["../../AGENTS.md", "../AGENTS.md", "AGENTS.md"]],
  ])("go from the shallowest, however long each is: %j", async (paths) => {
    const gate = await openGate();
    const files = paths.map((path, at) => ({ path, content: numberedLines(`Level${at}`, 3 + at) }));
    const { replies } = await squeeze(gate, { agent: "coder", context: { files } }, "session");
    expect(cutsIn(replies)).toEqual([...paths, "project"]);
    for (const { prompt } of replies.slice(1, -1)) expect(prompt.session).toContain(MARK);
  });

  it.each([
    ["long", (at) => numberedLines(`Package${at}`, 5)],
    ["short", (at) => `Rule ${at}.`],
  ])("leave room for the deepest, though hundreds of %s ones are cut", async (_, textOf) => {
    const gate = await openGate();
    const files = Array.from({ length: 400 }, (_, at) => ({ path: `p${at}/AGENTS.md`, content: textOf(at) }));
    files.push({ path: "p1/db/AGENTS.md", content: "Never drop a table." });
    const reply = await gate.build({ agent: "coder", model, context: { files }, budget: { session: 1000 } });
    expect(reply.prompt.session).toContain("Never drop a table.");
    expect(reply.prompt.session).toContain(MARK);
    expect(trueTokens(reply.prompt.session)).toSatisfy((count) => count > 950 && count <= 1000);
  });

  it("stay whole where the mark would be as long", async () => {
    const gate = await openGate();
    const files = filesOf({ "AGENTS.md": "Use tabs.", "a/AGENTS.md": numberedLines("Nested", 99) });
    const { prompt, warnings } = await gate.build({ agent: "coder", context: { files }, budget: { session: 200 } });
    expect(prompt.session).toContain("Use tabs.");
    expect(warnings.map(({ file }) => file)).toEqual(["a/AGENTS.md"]);
  });

  it.each([
    ["a family", "👨‍👩‍👧"],
    ["a flag", "🇰🇷"],
    ["a flag of tags", "🏴󠁧󠁢󠁳󠁣󠁴󠁿"],
    ["a skin tone", "👍🏽"],
    ["a keycap", "1️⃣"],
    ["accents", "e\u0323\u0302"],
    ["decomposed Hangul", "한".normalize("NFD")],
    ["a Devanagari conjunct", "क्षि"],
    ["a Thai vowel", "น้ำ"],
    ["half-width kana", "ｶﾞ"],
  ])("are never cut inside %s", async (_, character) => {
    const gate = await openGate();
    const { replies } = await squeeze(gate, { agent: "coder", context: { notes: character.repeat(30) } }, "turn");
    const kept = replies.flatMap(({ prompt }) => /<notes>\n(.+)\n\[/u.exec(prompt.turn)?.[1] ?? []);
    expect(kept.length).toBeGreaterThan(5);
    expect(kept.map((text) => text.replaceAll(character, "")).join("")).toBe("");
  });

  it("lose the broadest rule first, and keep the most specific", async () => {
    const gate = await openGate();
    const files = filesOf({ "db/AGENTS.md": "Never drop a table.", "AGENTS.md": numberedLines("Root", 1100) });
    const { prompt, warnings } = await gate.build({ agent: "coder", context: { files }, budget: { session: 300 } });
    expect(prompt.session).toMatch(/Root rule 0 [\s\S]*cut for length[\s\S]*Never drop a table\./);
    expect(warnings).toMatchObject([{ code: "budget-file-cut", file: "AGENTS.md" }]);
  });
});

describe("skills under a budget", () => {
  const pinned = { name: "zz-release", description: "Cuts a release." };
  const skills = [...numberedSkills(5), pinned];
  const files = filesOf({ "AGENTS.md": numberedLines("Root", 3) });

  it.each([
    ["prefix", "skills", { agent: { id: "a", pinnedSkills: [pinned.name], skills, files } }],
    ["session", "session-skills", { agent: { id: "a", pinnedSkills: [pinned.name] }, context: { skills, files } }],
  ])("keep the pinned one in the %s until no other normal section is left", async (layer, id, request) => {
    const gate = await openGate();
    const { replies } = await squeeze(gate, request, layer);
    for (const { prompt } of replies.slice(0, -1)) expect(prompt[layer]).toContain("Cuts a release.");
    expect(replies.at(-1).sections.find((it) => it.id === id).reason).toBe("budget");
  });

  it("are not said to be cut where they were never listed", async () => {
    const gate = await openGate();
    const { replies } = await squeeze(gate, { agent: { id: "a", skills, files }, tools: ["skill_search"] }, "prefix");
    expect(replies.flatMap(codesOf)).toContain("budget-section-dropped");
    expect(replies.flatMap(codesOf)).not.toContain("budget-skills-cut");
  });

  it("keep the pinned one of a long list, and count those that go", async () => {
    const gate = await openGate();
    const skills = [...numberedSkills(199), { name: "zz-release", description: "Cuts a release." }];
    const agent = { id: "a", skills, pinnedSkills: ["zz-release"] };
    const { prompt, warnings } = await gate.build({ agent, mode: "task", budget: { prefix: 800 } });
    const gone = 199 - prompt.prefix.match(/skill-\d+/g).length;
    expect(prompt.prefix).toContain("zz-release");
    expect(prompt.prefix).toContain(`${gone} more skills`);
    expect(warnings).toEqual([{ code: "budget-skills-cut", message: expect.stringContaining(`${gone} of`) }]);
  });
});
