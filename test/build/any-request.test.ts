import * as fc from "fast-check";
import { describe, expect, it } from "vitest";
import { LAYERS } from "../../src/contract/codes.ts";
import { createPromptgate } from "../../src/service/index.ts";
import { openGate, tempFolder } from "../support/catalog.ts";
import { comparable, trueTokens } from "../support/prompts.ts";
import { request, TELLING_SECTIONS, walk } from "./arbitrary-requests.ts";

/** A budget may be refused, and the refusal is then the result. Anything else fails the test. */
const outcome = (reply) =>
  reply.then(comparable, (error) => {
    if (error.code !== "over-budget") throw error;
    return { refused: error.message };
  });

function reversed(value) {
  if (Array.isArray(value)) return value.map(reversed).reverse();
  if (typeof value !== "object" || value === null) return value;
  return Object.fromEntries(
    Object.entries(value)
      .map(([key, item]) => [key, reversed(item)])
      .reverse(),
  );
}

describe("for any request", () => {
  it("a memoized reply equals a fresh one", async () => {
    const options = { templates: tempFolder(TELLING_SECTIONS), rules: false };
    const warm = await openGate(undefined, options);
    await fc.assert(
      fc.property(walk, async (steps) => {
        const requests = steps.map((step) => ({ ...step, sessionKey: undefined }));
        const replies = [];
        for (const each of requests) replies.push(await outcome(warm.build(each)));
        // The other way round, so that no reply rests on the same earlier ones in both.
        const other = await createPromptgate(options);
        for (const each of requests.toReversed()) expect(await outcome(other.build(each))).toEqual(replies.pop());
        await other.close();
      }),
      { seed: 4, numRuns: 80 },
    );
  });

  it("a preview equals the build that follows it", async () => {
    const gate = await openGate();
    await fc.assert(
      fc.property(walk, async (requests) => {
        for (const each of requests) {
          const { sections, modes, agentWarnings, pinnedMode, ...rest } = await outcome(gate.preview(each));
          const { restrictions, unrecognisedTools, agentTools, variables, ...previewed } = rest;
          const { pinnedMode: _, ...built } = await outcome(gate.build(each));
          expect(previewed).toEqual(built);
        }
      }),
      { seed: 5, numRuns: 40 },
    );
  });

  it("the order of lists and keys does not matter", async () => {
    const [one, other] = [await openGate(TELLING_SECTIONS), await openGate(TELLING_SECTIONS)];
    await fc.assert(
      fc.property(walk, async (requests) => {
        for (const [index, each] of requests.entries()) {
          const reply = await outcome(one.build(each));
          expect(await outcome(other.build(index % 2 ? each : reversed(each)))).toEqual(reply);
        }
      }),
      { seed: 6, numRuns: 60 },
    );
  });

  it("a session is told of a change exactly when its tools or its text differ", async () => {
    const gate = await openGate(TELLING_SECTIONS);
    await fc.assert(
      fc.property(walk, async (requests) => {
        await gate.releaseSession("cron:x");
        let last = "";
        for (const each of requests) {
          const mode = each.mode === "none" ? "minimal" : each.mode;
          const { prompt, cache, tools } = await outcome(
            gate.build({ ...each, sessionKey: "cron:x", runKind: "cron", mode }),
          );
          if (!prompt) continue;
          const text = `${tools}\0${prompt.prefix}\0${prompt.session}`;
          expect(cache.changed.length > 0).toBe(last !== "" && last !== text);
          last = text;
        }
      }),
      { seed: 7, numRuns: 60 },
    );
  });

  it("no layer is over its budget, and a layer differs from the whole only with a warning", async () => {
    const gate = await openGate();
    const limits = { prefix: [450, 1800], session: [1, 600], turn: [1, 40] };
    const budgets = fc.constantFrom(...LAYERS).chain((layer) => {
      const [min, max] = limits[layer];
      return fc.tuple(fc.constant(layer), fc.integer({ min, max }));
    });
    let cuts = 0;
    await fc.assert(
      fc.property(request, budgets, async (drawn, [layer, most]) => {
        const each = { ...drawn, sessionKey: undefined, model: "gpt-5", budget: undefined };
        const whole = await gate.build(each);
        const reply = await outcome(gate.build({ ...each, budget: { [layer]: most } }));
        const over = whole.tokens[layer] > most;
        if (reply.refused) return over;
        expect(reply.tokens[layer]).toBe(trueTokens(reply.prompt[layer]));
        expect(reply.tokens[layer]).toBeLessThanOrEqual(most);
        expect(reply.prompt[layer] !== whole.prompt[layer]).toBe(over);
        expect(reply.warnings.some(({ code }) => code.startsWith("budget-"))).toBe(over);
        if (over) cuts++;
        return true;
      }),
      { seed: 8, numRuns: 300 },
    );
    expect(cuts).toBeGreaterThan(30);
  });
});
