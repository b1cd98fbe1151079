import * as fc from "fast-check";
import { expect, it } from "vitest";
import { openGate } from "../support/catalog.ts";
import { frozen, linesOf, SHAPES } from "./shapes.ts";

const version = fc.integer({ min: 0, max: 2 });
const setting = (name, values) => values.map((value) => ({ [name]: value }));
const change = fc.oneof(
  { weight: 8, arbitrary: fc.constant({}) },
  { weight: 5, arbitrary: setting("memory", version) },
  { weight: 2, arbitrary: setting("notes", version) },
  { weight: 2, arbitrary: setting("soul", version) },
  setting("cwd", version),
  setting("extra", fc.boolean()),
  setting("moreTools", fc.boolean()),
  setting("plan", fc.boolean()),
  setting("audience", fc.constantFrom("private", "shared")),
);
const often = ["answer", "answer", "answer", "tool", "tool", "tool", "tool"];
const event = fc.constantFrom(
  ...often,
  ...often,
  "fail",
  "fail and ask",
  "regenerate",
  "regenerate",
  "edit",
  "compact",
  "lose state",
);
const moves = fc.array(fc.tuple(event, change), { minLength: 5, maxLength: 25, size: "max" });

const START = {
  memory: 1,
  notes: 0,
  soul: 0,
  cwd: 0,
  extra: false,
  moreTools: false,
  plan: false,
  audience: "private",
};

function requestFor(settings, format, model, minute) {
  const { memory, notes, soul, cwd, extra, moreTools, plan, audience } = settings;
  const sections = extra ? [{ id: "extra", title: "Extra", modes: ["full"], text: "Sign each answer." }] : [];
  return {
    agent: { id: "a", files: [{ path: "SOUL.md", content: `Soul number ${soul}.` }], sections },
    ...{ sessionKey: "s", format, model, plan, audience },
    tools: ["read", "edit", "ask_user", ...(moreTools ? ["crm_get"] : [])].map(SHAPES[format].tool),
    context: {
      memory: memory ? `Recall number ${memory}.` : null,
      notes: notes ? `Note number ${notes}.` : null,
      environment: { cwd: `/srv/${cwd}` },
      now: `minute ${minute}`,
    },
  };
}

/** The design's table, written apart from the code. */
function mustStartAfresh(before, now, hasRole) {
  const differs = (...names) => names.some((name) => before[name] !== now[name]);
  return (
    differs("moreTools", "plan", "audience") || (before.extra && !now.extra) || (!hasRole && differs("soul", "extra"))
  );
}

function expectCurrent(lines, fresh, settings) {
  const newest = (text) => lines.findLast((line) => line.includes(text));
  for (const section of `${fresh.prefix}\n\n${fresh.session}`.split(/\n\n(?=# )/)) {
    const heading = `${section.split("\n")[0]}\n`;
    expect(newest(section.includes("\n") ? heading : section)).toContain(section);
  }
  if (settings.notes) expect(newest("Note number")).toContain(`Note number ${settings.notes}`);
  if (!settings.extra) expect(newest("Sign each answer")).toBeUndefined();
}

it.each([
  ["anthropic", "claude-opus-5-5", true],
  ["anthropic", "claude-sonnet-5", false],
  ["openai-chat", "gpt-5.6-sol", true],
  ["openai-chat", "openrouter/anthropic/claude-opus-5-5", false],
  ["openai-chat", "mistral-large-latest", false],
  ["openai-responses", "gpt-5.6-sol", true],
  ["gemini", "gemini-3.1-pro", false],
  ["bedrock", "anthropic.claude-opus-5-5", false],
])(
  "in %s on %s, each request is legal, is up to date, and extends the last where it can",
  async (format, model, hasRole) => {
    const gate = await openGate();
    const shape = SHAPES[format];
    const seen = { continued: 0, updates: 0, afresh: 0 };

    const property = fc.property(moves, async (list) => {
      let [messages, settings, state] = [[shape.ask("Question 0.")], START, undefined];
      let [questionEnd, answered] = [1, []];
      const ask = (text) => {
        messages = [...messages, shape.ask(text)];
        questionEnd = messages.length;
      };

      for (const [n, [event, changed]] of list.entries()) {
        const request = requestFor(settings, format, model, n);
        const step = await gate.prepare(frozen(request), frozen(messages), frozen(state));
        const lines = linesOf(step.request);
        const last = answered.at(-1);
        const inLoop = messages.length > questionEnd;
        shape.check(step.request, model);

        // Mistral takes no text inside a tool loop, so there a change waits for the user's next message.
        const waits = model.startsWith("mistral") && inLoop;
        if (!waits) expectCurrent(lines, await gate.render(request), settings);
        if (settings.audience === "shared") expect(lines.join()).not.toContain("Recall number");
        if (!inLoop) expect(lines.join()).toContain(`minute ${n}`);

        const goesOn = last !== undefined && !mustStartAfresh(last.settings, settings, hasRole);
        expect(step.reply.continued).toBe(goesOn);
        if (goesOn) expect(lines.slice(0, last.lines.length)).toEqual(last.lines);
        else {
          answered = [];
          expect(lines.join().match(/minute \d+/g)).toEqual([`minute ${n}`]);
        }
        seen[goesOn ? "continued" : "afresh"]++;
        if (step.reply.update) seen.updates++;

        state = n % 2 ? step.state : JSON.parse(JSON.stringify(step.state));
        if (!event.startsWith("fail")) {
          answered.push({ length: messages.length, lines, settings });
          messages = [...messages, ...shape[event === "tool" ? "step" : "answer"](step.request, `id${n}`, model)];
        }
        if (event === "regenerate") {
          messages = messages.slice(0, questionEnd);
          answered = answered.filter(({ length }) => length < questionEnd);
        } else if (event === "fail and ask") {
          if (!inLoop) ask(`And ${n}.`);
        } else if (event !== "fail" && event !== "tool") {
          if (event === "edit") messages = messages.with(0, shape.ask(`Edited ${n}.`));
          if (event === "compact") messages = [];
          if (event === "lose state") state = undefined;
          if (event !== "answer") answered = [];
          ask(`Question ${n + 1}.`);
        }
        settings = { ...settings, ...changed };
      }
    });
    await fc.assert(property, { seed: 13, numRuns: Number(process.env.RUNS ?? 40) });
    for (const count of Object.values(seen)) expect(count).toBeGreaterThan(30);
  },
);
